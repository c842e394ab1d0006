import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def test_every_package_is_listed_for_the_wheel():
    setup = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    found = {
        ".".join([package, *file.parent.relative_to(ROOT / folder).parts])
        for package, folder in setup["package-dir"].items()
        for file in (ROOT / folder).rglob("__init__.py")
    }
    assert found == set(setup["packages"])


def test_a_checkout_without_symlinks_imports(tmp_path):
    linked = ("generators", "grader", "templates")
    for name in ("qbank", *linked):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns(*linked))
    for name in linked:
        (tmp_path / "qbank" / name).write_text(f"../{name}")
    script = "import qbank.grader.key as k, qbank.templates, qbank.generators; print(k.__file__)"
    found = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert Path(found.strip()) == tmp_path / "grader" / "key.py"


def test_the_declared_dependencies_are_those_that_are_imported():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    declared = {re.match(r"[\w-]+", line)[0].lower() for line in project["dependencies"]}
    imported = {
        name
        for folder in ("qbank", "grader", "generators")
        for file in (ROOT / folder).rglob("*.py")
        for name in re.findall(r"^ *(?:from|import) (\w+)", file.read_text("utf-8"), re.MULTILINE)
    }
    homes = packages_distributions()
    used = {homes[name][0].lower().replace("_", "-") for name in imported & homes.keys()}
    assert used - {"qbank"} == declared


@pytest.mark.parametrize("name", ["desk", "scanning", "static_site"])
def test_a_benchmark_that_borrows_from_the_tests_finds_the_package(name):
    """tests/qbank would hide it."""
    subprocess.run([sys.executable, "-c", f"import {name}"], cwd=ROOT / "benchmarks", check=True)
