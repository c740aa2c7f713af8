"""Text and tables for people to read."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


def printable(text: str) -> str:
    """Users' text must not steer the terminal."""
    return _CONTROL_CHARACTERS.sub(" ", text)


def print_table(
    header: Sequence[str], rows: Iterable[Sequence[Any]], stream: TextIO | None = None
) -> None:
    """Aligned columns, numbers to the right. Nothing is cut."""
    rows = list(rows)
    lines = [list(header), *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    is_numeric = [
        any(isinstance(row[index], int | float) for row in rows) for index in range(len(header))
    ]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        cells = zip(line, widths, is_numeric, strict=True)
        padded = (cell.rjust(width) if right else cell.ljust(width) for cell, width, right in cells)
        print("  ".join(padded).rstrip(), file=stream)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}" if value == 0 or abs(value) >= 0.01 else f"{value:.3g}"
    return "" if value is None else printable(str(value))
