"""Send a drawn question to another process, so that it still hashes and stores the same."""

import io
import pickle
from functools import cache, partial
from typing import Any

from msgspec import Struct, structs

_fields = cache(structs.fields)


class _Pickler(pickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        """msgspec omits a value that *is* its default, and would write out a pickled copy."""
        if not isinstance(thing, Struct):
            return NotImplemented
        values = {
            field.name: value
            for field in _fields(type(thing))
            if (value := getattr(thing, field.name)) is not field.default
        }
        return partial(type(thing), **values), ()


def pickled(thing: object) -> bytes:
    _Pickler(file := io.BytesIO()).dump(thing)
    return file.getvalue()
