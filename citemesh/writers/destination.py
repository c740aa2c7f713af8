"""Output that appears whole or not at all."""

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from citemesh.errors import InputError


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft's path. The draft takes the place of `path` if all goes well."""
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"cannot write {path}; give --output a file in a folder that exists")
    if path.exists() and not path.is_file():  # A device or a pipe.
        yield path
        return
    path = path.resolve()
    draft = path.with_name(f".{os.getpid()}-{path.name}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextlib.contextmanager
def text_output(path: Path | None) -> Iterator[TextIO]:
    if path is None:
        yield sys.stdout
        return
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
        yield stream


def check_not_input(output: Path | None, *inputs: Path) -> None:
    if (
        output
        and output.exists()
        and any(path.exists() and output.samefile(path) for path in inputs)
    ):
        raise InputError(f"--output would overwrite {output}, which is an input; choose another")


def format_for(output: Path | None, suffixes: dict[str, str]) -> str:
    """The format that an output file's name implies."""
    suffix = output.suffix.lower() if output else ""
    if suffix in ("", ".txt"):
        return "table"
    if suffix not in suffixes:
        raise InputError(
            f"no format goes with {suffix}; end --output in {', '.join(suffixes)} or .txt, "
            "or give --format"
        )
    return suffixes[suffix]
