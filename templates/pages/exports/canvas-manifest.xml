<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="exam-{{ code }}" xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">
<metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>
<organizations/>
<resources>
{% for id in quizzes %}
<resource identifier="{{ id }}" type="imsqti_xmlv1p2"><file href="{{ id }}/{{ id }}.xml"/><dependency identifierref="{{ id }}-settings"/></resource>
<resource identifier="{{ id }}-settings" type="associatedcontent/imscc_xmlv1p1/learning-application-resource" href="{{ id }}/assessment_meta.xml"><file href="{{ id }}/assessment_meta.xml"/></resource>
{% endfor %}
{% for image in images %}
<resource identifier="image-{{ code }}-{{ loop.index }}" type="webcontent" href="{{ image }}"><file href="{{ image }}"/></resource>
{% endfor %}
</resources>
</manifest>
