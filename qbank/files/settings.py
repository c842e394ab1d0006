"""TOML files that people edit, read into typed records. Every error names its line."""

import re
import tomllib
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from qbank.files.disk import blaming, decode, read_at_most
from qbank.grader.errors import InputError

T = TypeVar("T")

MAX_BYTES = 2_000_000
_TYPE_NAMES = {
    "str": "text in quotes",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
}


@dataclass(frozen=True)
class SettingsFile:
    path: Path
    text: str

    @classmethod
    def read(cls, path: Path) -> "SettingsFile":
        with blaming(path):
            return cls(path, re.sub(r"\r\n?", "\n", decode(read_at_most(path, MAX_BYTES), path)))

    def parse(self, record: type[T]) -> T:
        try:
            return msgspec.convert(tomllib.loads(self.text), record)
        except msgspec.ValidationError as error:
            raise self._explained(str(error), record) from None
        except RecursionError:
            raise InputError(f"{self.path}: lists or tables are nested too deeply") from None
        except ValueError as error:
            raise self._not_toml(str(error)) from None

    def error(self, message: str, *keys: str | int) -> InputError:
        """An error about the value at `keys`, such as ("section", 2, "count")."""
        return InputError(f"{self.path}, line {self._line(keys)}: {message}")

    def _line(self, keys: tuple[str | int, ...]) -> int:
        at = 0
        for key, following in zip(keys, (*keys[1:], None), strict=False):
            if isinstance(key, str):
                name = rf"[\"']?{re.escape(key)}[\"']?"
                start = rf"^[ \t]*(?:\[+ *(?:\w+\.)*{name} *\]|{name}\s*[=.])"
                hits = list(re.compile(start, re.MULTILINE).finditer(self.text, at))
                index = following if isinstance(following, int) else 0
                if hits:
                    at = hits[index if "[" in hits[0][0] and index < len(hits) else 0].start()
        return self.text.count("\n", 0, at) + 1

    def _not_toml(self, message: str) -> InputError:
        reason, _, place = message.partition(" (at ")
        match = re.match(r"line (\d+)", place)
        lines = self.text.rstrip().split("\n")
        line = min(int(match[1]), len(lines)) if match else len(lines)
        if re.search("[“”‘’]", lines[line - 1]):
            reason += '; use straight quotes (")'
        elif "\u00a0" in lines[line - 1]:
            reason += "; retype its non-breaking spaces"
        elif reason == "Invalid value":
            reason += "; text needs quotes"
        return InputError(f"{self.path}, line {line}: {reason[0].lower()}{reason[1:]}")

    def _explained(self, message: str, record: type) -> InputError:
        reason, _, place = message.partition(" - at `$")
        keys = [int(key) if key.isdigit() else key for key in re.findall(r"\w+", place)]
        if unknown := re.match("Object contains unknown field `(.*)`", reason, re.DOTALL):
            fields = [field.encode_name for field in getattr(_type_at(record, keys), "fields", ())]
            close = get_close_matches(unknown[1].lower(), fields, n=1)
            advice = f"did you mean {close[0]}?" if close else f"use {', '.join(fields)}"
            return self.error(f"unknown key {unknown[1]!r}: {advice}", *keys, unknown[1])
        if missing := re.match("Object missing required field `(.*)`", reason):
            return self.error(f"the key {missing[1]} is missing", *keys)
        if wrong := re.match("Invalid enum value (.*)", reason):
            reason = f"Use {' or '.join(_choices(_type_at(record, keys)))}, not {wrong[1]}"
        reason = re.sub("`([^`]*)`", _plain_types, reason)
        name = next((f"{key}: " for key in reversed(keys) if isinstance(key, str)), "")
        return self.error(f"{name}{reason[0].lower()}{reason[1:]}", *keys)


def _plain_types(match: re.Match[str]) -> str:
    names = [name for name in match[1].split(" | ") if name != "null"]
    return " or ".join(_TYPE_NAMES.get(name, name) for name in names)


def _type_at(record: type, keys: list[Any]) -> Any:
    info: Any = msgspec.inspect.type_info(record)
    for key in keys:
        if isinstance(key, int):
            info = next(one.item_type for one in _members(info) if hasattr(one, "item_type"))
        else:
            info = next(field.type for field in info.fields if field.encode_name == key)
    return info


def _members(info: Any) -> Any:
    return getattr(info, "types", [info])


def _choices(info: Any) -> list[str]:
    return [f'"{value}"' for one in _members(info) for value in getattr(one, "values", ())]
