"""One line for an argument of the wrong type, in place of a traceback from deep inside."""

import functools
import inspect
import os
import reprlib
from annotationlib import Format
from collections.abc import Callable, Iterable
from numbers import Integral, Real
from typing import Any

from citemesh.runtime.errors import InputError

# A name means the same throughout the API.
_KINDS: dict[str, tuple[Any, str]] = {
    **dict.fromkeys(("where", "text_where"), (str | None, "a SQL condition as text")),
    **dict.fromkeys(("path", "folder", "model"), (str | os.PathLike | None, "a path")),
    **dict.fromkeys(("split", "learner", "preset"), (str | None, "a name")),
    **dict.fromkeys(("name", "by", "query"), (str, "text")),
    **dict.fromkeys(("top", "limit"), (Integral | None, "a whole number")),
    **dict.fromkeys(("seed", "sample", "min_documents"), (Integral, "a whole number")),
    **dict.fromkeys(("dev", "test"), (Real, "a share, such as 0.15")),
    **dict.fromkeys(("headings", "exclude", "exclude_subtrees"), (Iterable | None, "names or ids")),
    "threshold": (Real | None, "a number from 0 to 1"),
    "paths": (Iterable | os.PathLike, "a path, or a list of them"),
    "progress": (Callable, "a function"),
}


def check_type(name: str, value: object, kinds: Any, wanted: str) -> None:
    """`kinds` is what `isinstance` takes, and `wanted` says the same in words."""
    if not isinstance(value, kinds):
        shown = " ".join(reprlib.repr(value).split())
        raise InputError(f"{name} cannot be {shown}; give {wanted}")


def checked[**Given, Result](function: Callable[Given, Result]) -> Callable[Given, Result]:
    """Check the arguments whose names are listed above."""
    names = inspect.signature(function, annotation_format=Format.STRING).parameters

    @functools.wraps(function)
    def checking(*arguments: Given.args, **keywords: Given.kwargs) -> Result:
        for name, value in [*zip(names, arguments, strict=False), *keywords.items()]:
            if name in _KINDS:
                check_type(name, value, *_KINDS[name])
                for entry in value if isinstance(value, list | tuple) else ():
                    check_type(f"an entry of {name}", entry, str | os.PathLike, _KINDS[name][1])
        return function(*arguments, **keywords)

    return checking
