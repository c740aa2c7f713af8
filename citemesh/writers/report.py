"""What an experiment returns: blocks of text, tables and charts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import polars as pl

_NUMBERS_SCHEMA = {
    **dict.fromkeys(("table", "row", "column"), pl.String),
    **dict.fromkeys(("measured", "published"), pl.Float64),
    **dict.fromkeys(("mark", "reason"), pl.String),
}


class Cell(NamedTuple):
    row: str
    column: str
    measured: float | None = None
    published: float | None = None
    mark: str = ""  # Such as a sign of significance.
    reason: str = ""  # Why nothing was measured.
    format: str = ".3f"


@dataclass
class Table:
    """Measured figures beside published ones. Rows and columns appear as first mentioned."""

    name: str  # Such as table_5: the anchor in the page, and the key in numbers.parquet.
    title: str
    cells: Sequence[Cell]
    row_header: str = ""
    note: str = ""


@dataclass
class Listing:
    """Any frame, shown as it is and saved as <name>.parquet."""

    name: str
    title: str
    frame: pl.DataFrame
    note: str = ""


@dataclass
class Figure:
    """An Altair chart, or None with the reason in `note`. `frame` is saved as <name>.parquet."""

    name: str
    title: str
    chart: Any
    frame: pl.DataFrame | None = None
    note: str = ""


@dataclass
class Text:
    name: str
    title: str
    paragraphs: Sequence[str]


Block = Table | Listing | Figure | Text


@dataclass
class Report:
    title: str
    subtitle: str = ""
    findings: Sequence[str] = ()  # Head the page, and are printed by the command.
    blocks: Sequence[Block] = field(default_factory=list)

    def frames(self) -> dict[str, pl.DataFrame]:
        """Every number of the report, by file name."""
        numbers = [
            (block.name, *cell[:4], cell.mark or None, cell.reason or None)
            for block in self.blocks
            if isinstance(block, Table)
            for cell in block.cells
        ]
        return {"numbers": pl.DataFrame(numbers, _NUMBERS_SCHEMA, orient="row")} | {
            block.name: block.frame
            for block in self.blocks
            if isinstance(block, Listing | Figure) and block.frame is not None
        }
