"""Put a web of objects back as it was, which is far quicker than making or copying it."""

from collections.abc import Iterator
from enum import Enum
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

_SHARED = (type, FunctionType, ModuleType, Enum)


class Snapshot:
    """The attributes, containers and arrays that `root` leads to. Nothing else may use them."""

    def __init__(self, root: object) -> None:
        found = list(_reachable(root))
        self._tables = [(it, it.copy()) for it in found if isinstance(it, dict | set)]
        self._lists = [(it, it.copy()) for it in found if isinstance(it, list)]
        arrays = (it for it in found if isinstance(it, np.ndarray) and it.flags.writeable)
        self._arrays = [(it, it.copy()) for it in arrays]

    def restore(self) -> None:
        table: Any
        for table, contents in self._tables:
            table.clear()
            table.update(contents)
        for sequence, items in self._lists:
            sequence[:] = items
        for array, values in self._arrays:
            array[...] = values


def _reachable(root: object) -> Iterator[object]:
    seen: dict[int, object] = {}
    waiting = [root]
    while waiting:
        it = waiting.pop()
        if id(it) in seen or isinstance(it, _SHARED):
            continue
        seen[id(it)] = it
        yield it
        if isinstance(it, dict):
            waiting += it.values()
        elif isinstance(it, list | tuple | set):
            waiting += it
        elif hasattr(it, "__dict__"):
            waiting.append(vars(it))
