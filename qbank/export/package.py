"""An IMS content package: files that workers put into a folder, zipped with a manifest."""

import shutil
import zipfile
from collections.abc import Mapping
from pathlib import Path


def add(folder: Path, name: str, data: bytes) -> None:
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(data)


def add_images(folder: Path, images: Mapping[str, bytes]) -> list[str]:
    """Returns their paths in the package."""
    for name, data in images.items():
        add(folder, f"images/{name}", data)
    return [f"images/{name}" for name in images]


def close(folder: Path, manifest: str, target: Path) -> None:
    add(folder, "imsmanifest.xml", manifest.encode())
    with zipfile.ZipFile(target, "w") as archive:
        for path in sorted(path for path in folder.rglob("*") if path.is_file()):
            # With no date, the same exam gives the same bytes.
            entry = zipfile.ZipInfo(path.relative_to(folder).as_posix())
            method = zipfile.ZIP_STORED if path.suffix == ".png" else zipfile.ZIP_DEFLATED
            archive.writestr(entry, path.read_bytes(), method, compresslevel=3)
    shutil.rmtree(folder)
