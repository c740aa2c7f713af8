"""Suggestions kept beside the warehouse, where SQL sees them as `predictions`."""

import datetime
import re
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from citemesh.model.predictions import Predictions
from citemesh.runtime.errors import InputError
from citemesh.runtime.files import replacing


def store_predictions(
    batches: Iterable[Predictions], warehouse: Path, set_name: str, model: Path
) -> int:
    """Replace the set of that name, whole or not at all. Returns the number of headings."""
    if not re.fullmatch(r"\w[\w-]{0,99}", set_name):
        raise InputError(f"{set_name!r} cannot name a set; use letters, digits, - and _")
    origin = {
        "set_name": pl.lit(set_name),
        "model": pl.lit(str(model)),
        "predicted_at": pl.lit(datetime.datetime.now(datetime.UTC).replace(tzinfo=None)),
    }
    rows = pl.concat(
        batch.detailed_suggestions().drop("evidence", strict=False) for batch in batches
    )
    folder = warehouse.resolve().parent / "predictions"
    folder.mkdir(exist_ok=True)
    with replacing(folder / f"{set_name}.parquet") as draft:
        rows.with_columns(**origin).write_parquet(draft)
    return len(rows)
