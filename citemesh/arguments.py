"""One line for an argument of the wrong type, in place of a traceback from deep inside."""

import reprlib
from typing import Any

from citemesh.errors import InputError


def check_type(name: str, value: object, kinds: Any, wanted: str) -> None:
    """`kinds` is what `isinstance` takes, and `wanted` says the same in words."""
    if not isinstance(value, kinds):
        shown = " ".join(reprlib.repr(value).split())
        raise InputError(f"{name} cannot be {shown}; give {wanted}")
