"""Keep what was read from a bank until one of its files changes, as it may in a notebook."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
Stamps: TypeAlias = dict[Path, tuple[int, int]]

BANK_FOLDERS = ("questions", "generators", "templates")
_forgetters: list[Callable[[], None]] = []
_seen: dict[Path, Stamps] = {}


def until_edited(function: F) -> F:
    """`functools.cache`, for whatever depends on a bank's files."""
    cached = cache(function)
    _forgetters.append(cached.cache_clear)
    return cast(F, cached)


def notice_edits(bank: Path) -> Stamps:
    """Empty those caches if the bank has changed since the last call. Returns its files' stamps."""
    now = source_stamps(path for name in BANK_FOLDERS for path in (bank / name).rglob("*"))
    if _seen.setdefault(bank, now) != now:
        _seen[bank] = now
        for forget in _forgetters:
            forget()
    return now


def source_stamps(paths: Iterable[Path]) -> Stamps:
    return stamps(path for path in sorted(paths) if path.suffix != ".pyc" and path.is_file())


def stamps(paths: Iterable[Path]) -> Stamps:
    """When each that exists was last written, and its size."""
    found = {}
    for path in paths:
        with suppress(FileNotFoundError):
            status = path.stat()
            found[path] = status.st_mtime_ns, status.st_size
    return found
