<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ id }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
<title>{{ title }}</title>
<description>{{ Typesetter().block(about.instructions) | forceescape }}</description>
<quiz_type>assignment</quiz_type>
<points_possible>{{ groups | map("first") | sum(attribute="points") }}</points_possible>
<shuffle_answers>false</shuffle_answers>
{# Solutions stay hidden until the instructor shows them. #}
<hide_results>always</hide_results>
<show_correct_answers>false</show_correct_answers>
<allowed_attempts>1</allowed_attempts>
<available>false</available>
</quiz>
