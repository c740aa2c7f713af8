"""Items made again from the dicts and lists that JSON keeps of them."""

import typing
from collections.abc import Sequence
from functools import cache
from typing import Any

_fields = cache(typing.get_type_hints)


def from_plain(kind: Any, value: Any) -> Any:
    """A field that the kind has gained since takes its default."""
    if isinstance(value, dict):
        known = _fields(kind).items()
        return kind(**{name: from_plain(of, value[name]) for name, of in known if name in value})
    if isinstance(value, list) and typing.get_origin(kind) is Sequence:
        return [from_plain(typing.get_args(kind)[0], entry) for entry in value]
    return value
