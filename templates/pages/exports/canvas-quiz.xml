<?xml version="1.0" encoding="UTF-8"?>
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ id }}" title="{{ title }}">
<section ident="root_section">
{% for slot, variants in groups %}
{% if variants | length > 1 %}
<section ident="{{ id }}-{{ loop.index }}" title="Question {{ loop.index }}">
<selection_ordering><selection>
<selection_number>1</selection_number>
<selection_extension><points_per_item>{{ slot.points }}</points_per_item></selection_extension>
</selection></selection_ordering>
{% for items in variants %}{{ items[0] }}{% endfor %}
</section>
{% else %}
{% for item in variants[0] %}{{ item }}{% endfor %}
{% endif %}
{% endfor %}
</section>
</assessment>
</questestinterop>
