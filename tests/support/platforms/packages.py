"""IMS content packages."""

import zipfile

from lxml import etree


class Package:
    def __init__(self, path):
        with zipfile.ZipFile(path) as archive:
            self.files = {name: archive.read(name) for name in archive.namelist()}
        self.resources = self.xml("imsmanifest.xml").findall(".//resource")
        ids = [resource.get("identifier") for resource in self.resources]
        assert len(set(ids)) == len(ids)
        declared = {file.get("href") for r in self.resources for file in r.iter("file")}
        assert declared == self.files.keys() - {"imsmanifest.xml"}
        needed = {d.get("identifierref") for r in self.resources for d in r.iter("dependency")}
        assert needed <= set(ids)

    def of_type(self, type):
        return [r.find("file").get("href") for r in self.resources if r.get("type") == type]

    def xml(self, name):
        """Without namespaces, which the schema tests look after."""
        root = etree.fromstring(self.files[name])
        for element in root.iter():
            element.tag = etree.QName(element).localname
        etree.cleanup_namespaces(root)
        return root
