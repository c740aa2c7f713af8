"""Frames as CSV and JSON Lines."""

import json
import math
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, TextIO

import polars as pl


def write_csv(
    frame: pl.DataFrame, stream: TextIO, with_header: bool = True, separator: str = ","
) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = pl.col(pl.String)
    is_formula = text.str.contains(r"^[=+\-@\t\r]") & text.cast(pl.Float64, strict=False).is_null()
    safe = flattened(frame).with_columns(
        pl.when(is_formula).then(text.str.replace("^", "'")).otherwise(text)
    )
    stream.write(safe.write_csv(include_header=with_header, separator=separator))


def flattened(frame: pl.DataFrame) -> pl.DataFrame:
    """What no cell can hold, such as a list, as JSON."""
    nested = [
        pl.Series(name, [_json(value) for value in frame[name].to_list()], pl.String)
        for name, dtype in frame.schema.items()
        if dtype.is_nested() or dtype in (pl.Binary, pl.Duration)
    ]
    return frame.with_columns(nested).cast({pl.Categorical: pl.String, pl.Enum: pl.String})


def write_json_lines(records: Iterable[Mapping[str, Any]], stream: TextIO) -> None:
    stream.writelines(f"{_json(record)}\n" for record in records)


def _json(value: Any) -> str | None:
    if value is None:
        return None
    try:
        return json.dumps(value, ensure_ascii=False, allow_nan=False, default=_plain)
    except TypeError, ValueError:  # Rare, and walking every value would slow the rest.
        return json.dumps(_plain(value), ensure_ascii=False)


def _plain(value: Any) -> Any:
    """JSON has no NaN, no infinity and no keys but text."""
    match value:
        case dict():
            return {str(_plain(key)): _plain(inner) for key, inner in value.items()}
        case list():
            return [*map(_plain, value)]
        case Decimal():
            return int(value) if value == int(value) else float(value)
        case float():
            return value if math.isfinite(value) else None
        case None | int():
            return value
    return str(value)
