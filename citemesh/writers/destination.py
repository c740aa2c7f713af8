"""Where output goes, and in which format."""

import contextlib
import glob
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from citemesh.runtime.errors import InputError
from citemesh.runtime.files import replacing


@contextlib.contextmanager
def text_output(path: Path | None) -> Iterator[TextIO]:
    if path is None:
        yield sys.stdout
        return
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
        yield stream


def check_not_input(output: Path | None, *inputs: Path) -> None:
    """A folder stands for every file under it. Standard input counts too."""
    if not (output and output.is_file()):
        return
    target = output.stat()

    def is_target(file: Path | int) -> bool:
        try:
            return os.path.samestat(target, os.stat(file))  # noqa: PTH116
        except OSError:
            return False

    paths = [path.expanduser() for path in inputs]
    inner = (file for path in paths for file in path.rglob("*"))
    if is_target(0) or any(map(is_target, paths)) or any(map(is_target, inner)):
        raise InputError(f"--output would overwrite {output}, which is an input; choose another")


def files_named_in(sql: str) -> list[Path]:
    """The files that SQL may read: `from 'a.csv'`, `from a.csv`, `read_parquet('parts/*')`."""
    names = re.findall(r"""'((?:[^']|'')*)'|"([^"]*)"|(\w+(?:\.\w+)+)""", sql)
    patterns = {os.path.expanduser("".join(name).replace("''", "'")) for name in names}  # noqa: PTH111
    found = (
        file
        for pattern in patterns
        if re.search(r"[./\\]", pattern)  # A bare '*' is far more often text than a file.
        for file in [pattern, *glob.glob(pattern, recursive=True)]  # noqa: PTH207
    )
    return [Path(file) for file in found if os.path.isfile(file)]  # noqa: PTH113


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
