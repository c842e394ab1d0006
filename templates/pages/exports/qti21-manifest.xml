<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="exam-{{ code }}" xmlns="http://www.imsglobal.org/xsd/imscp_v1p1">
<metadata><schema>QTIv2.1 Package</schema><schemaversion>1.0.0</schemaversion></metadata>
<organizations/>
<resources>
<resource identifier="test-{{ code }}" type="imsqti_test_xmlv2p1" href="test.xml">
<file href="test.xml"/>
{% for variants in groups %}{% for id, _ in variants %}<dependency identifierref="{{ id }}"/>{% endfor %}{% endfor %}
</resource>
{% for variants in groups %}
{% for id, images in variants %}
<resource identifier="{{ id }}" type="imsqti_item_xmlv2p1" href="{{ id }}.xml"><file href="{{ id }}.xml"/>{% for image in images %}<file href="{{ image }}"/>{% endfor %}</resource>
{% endfor %}
{% endfor %}
</resources>
</manifest>
