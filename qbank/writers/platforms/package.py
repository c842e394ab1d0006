"""An IMS content package: files that workers put aside, zipped with a manifest."""

import zipfile
from collections.abc import Mapping
from pathlib import Path

from lxml import etree

from qbank.files.disk import put_file
from qbank.files.publishing import scratch_folder


class Package:
    """`name`.zip, in the key of the exam that is being written to `folder`."""

    def __init__(self, folder: Path, name: str) -> None:
        self.pieces, self.target = scratch_folder(folder) / name, folder / "key" / f"{name}.zip"

    def add(self, name: str, data: bytes) -> None:
        put_file(self.pieces / name, data)

    def add_images(self, images: Mapping[str, bytes]) -> list[str]:
        """Returns their paths in the package."""
        for name, data in images.items():
            self.add(f"images/{name}", data)
        return [f"images/{name}" for name in images]

    def close(self, manifest: str) -> None:
        """Only what the manifest names goes in, since a paper may have been drawn again."""
        self.add("imsmanifest.xml", manifest.encode())
        named = {file.get("href") for file in etree.fromstring(manifest.encode()).iter("{*}file")}
        with zipfile.ZipFile(self.target, "w") as archive:
            for name in ["imsmanifest.xml", *sorted(named)]:
                method = zipfile.ZIP_STORED if name.endswith(".png") else zipfile.ZIP_DEFLATED
                data = (self.pieces / name).read_bytes()
                # With no date, the same exam gives the same bytes.
                archive.writestr(zipfile.ZipInfo(name), data, method, compresslevel=3)
