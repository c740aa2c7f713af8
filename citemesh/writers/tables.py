"""Frames as CSV and JSON Lines."""

import json
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, TextIO

import polars as pl


def write_csv(
    frame: pl.DataFrame, stream: TextIO, with_header: bool = True, separator: str = ","
) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    nested = [
        pl.Series(name, [_json(value) for value in frame[name].to_list()], pl.String)
        for name, dtype in frame.schema.items()
        if dtype.is_nested() or dtype in (pl.Binary, pl.Duration)
    ]
    text = pl.col(pl.String)
    is_formula = text.str.contains(r"^[=+\-@\t\r]") & text.cast(pl.Float64, strict=False).is_null()
    safe = frame.with_columns(nested).with_columns(
        pl.when(is_formula).then(text.str.replace("^", "'")).otherwise(text)
    )
    stream.write(safe.write_csv(include_header=with_header, separator=separator))


def write_json_lines(records: Iterable[Mapping[str, Any]], stream: TextIO) -> None:
    stream.writelines(f"{_json(record)}\n" for record in records)


def _json(value: Any) -> str | None:
    def plain(other: Any) -> Any:
        if isinstance(other, Decimal):
            return int(other) if other == int(other) else float(other)
        return str(other)

    return None if value is None else json.dumps(value, ensure_ascii=False, default=plain)
