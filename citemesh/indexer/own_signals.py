"""A user's own signals and candidates, brought into the shape of the built-in ones."""

import re

import polars as pl
import pyarrow as pa

from citemesh.features.errors import FeatureError
from citemesh.store.selection import DocIds

MAX_CANDIDATES = 500  # For each document, on average.


def as_signal(name: str, rows: pa.Table, labels: pa.Table, doc_ids: DocIds) -> pa.Table:
    """Without descriptor_ui, the values are the same for all of a document's candidates."""
    frame = _keyed(name, rows, labels, doc_ids)
    keys = [key for key in ("doc_id", "label_id") if key in frame.columns]
    values = frame.drop(keys).schema
    if not values:
        raise FeatureError(f"{name} yields no value; yield doc_id, descriptor_ui and a number")
    for column, kind in values.items():
        if not kind.is_numeric() and kind != pl.Boolean:
            raise FeatureError(f"{name} yields {column} as {kind}; yield numbers only")
    if frame.select(keys).is_duplicated().any():
        raise FeatureError(f"{name} yields several rows for one candidate; group them")
    numbers = {_input_name(name, column): pl.col(column).cast(pl.Float32) for column in values}
    return frame.select(*keys, **numbers).to_arrow()


def as_source(name: str, rows: pa.Table, labels: pa.Table, doc_ids: DocIds) -> pa.Table:
    """Also a signal, so that the rankers learn what its proposals are worth."""
    frame = _keyed(name, rows, labels, doc_ids)
    if "label_id" not in frame.columns:
        raise FeatureError(f"{name} lacks descriptor_ui; yield doc_id and descriptor_ui")
    pairs = frame.select("doc_id", "label_id").unique()
    if len(pairs) > MAX_CANDIDATES * max(len(doc_ids), 10):
        raise FeatureError(f"{name} yields over {MAX_CANDIDATES} headings a document; narrow it")
    return pairs.with_columns(pl.lit(1.0).alias(_input_name(name, "proposes"))).to_arrow()


def family_total(name: str, rows: pa.Table) -> pa.Table:
    """The text vector keeps only a family's direction, so the rankers are given its size."""
    frame = pl.DataFrame(rows).rename(str.lower)
    total = pl.col("value").cast(pl.Float64).sum().cast(pl.Float32)
    return frame.group_by("doc_id").agg(total.alias(_input_name(name, "total"))).to_arrow()


def _keyed(name: str, rows: pa.Table, labels: pa.Table, doc_ids: DocIds) -> pl.DataFrame:
    frame = pl.DataFrame(rows).rename(str.lower)
    if not frame.schema.get("doc_id", pl.String()).is_integer():
        raise FeatureError(f"{name} lacks doc_id; yield that of `candidates` or `documents`")
    frame = frame.cast({"doc_id": pl.Int64})
    if not frame["doc_id"].is_in(pl.Series(doc_ids).implode()).fill_null(False).all():
        raise FeatureError(f"{name} yields a doc_id that is none of the chosen documents'; mend it")
    if "descriptor_ui" not in frame.columns:
        return frame
    known = pl.DataFrame(labels.select(["descriptor_ui", "label_id"]))
    return (
        frame.cast({"descriptor_ui": pl.String}).join(known, "descriptor_ui").drop("descriptor_ui")
    )


def _input_name(relation: str, column: str) -> str:
    """LightGBM refuses most punctuation. No built-in input has a full stop."""
    return f"{relation}.{re.sub(r'[^a-z0-9]+', '_', column).strip('_')}"
