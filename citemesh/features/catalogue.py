"""The families that there are, and how much each says about the chosen documents."""

import re

import numpy as np
import polars as pl

from citemesh.features import values
from citemesh.features.errors import FeatureError
from citemesh.features.families import Family, FeatureNames, built_in_families, choose_families
from citemesh.runtime.progress import Progress
from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.sealed import SealedDatabase
from citemesh.store.selection import select_documents

_DESCRIPTION = re.compile(r"^comment on view \w+ is\s+'((?:[^']|'')*)'", re.MULTILINE)
_SCHEMA = {
    "family": pl.String,
    "count_features": pl.Int64,
    "features_per_document": pl.Float64,
    "coverage": pl.Float64,
    "description": pl.String,
    "unavailable": pl.String,
    "count_documents": pl.Int64,
}


def describe_families(
    warehouse: Database,
    features: FeatureNames | None,
    where: str | None,
    sample: int,
    progress: Progress,
) -> pl.DataFrame:
    """With no features, the built-in ones. `coverage` is the share of documents with a value."""
    families = built_in_families()
    choice = choose_families(warehouse, features or sorted(families))
    doc_ids = select_documents(warehouse, where)
    if sample:
        warehouse.select(doc_ids)
        sampled = warehouse.arrow(sql_files.script("features/sampled_documents"), [sample])
        doc_ids = np.sort(sampled["doc_id"].to_numpy())
    rows = []
    with choice.scratch() as scratch:
        scratch.read_from(warehouse, doc_ids)
        for done, label in enumerate(choice.weights):
            progress(f"Computing {label}", done / len(choice.weights))
            name = Family.of(label).name
            found = _DESCRIPTION.search(families.get(name, ""))
            description = found[1].replace("''", "'") if found else "Your own."
            row = {"family": label, "description": description, "count_documents": len(doc_ids)}
            try:
                count_features, count_values, count_covered = _counts(scratch, Family.of(label))
            except FeatureError as error:
                if name not in families:
                    raise
                row["unavailable"] = str(error)
            else:
                row["count_features"] = count_features
                row["features_per_document"] = count_values / len(doc_ids)
                row["coverage"] = count_covered / len(doc_ids)
            rows.append(row)
    return pl.DataFrame(rows, _SCHEMA)


def _counts(scratch: SealedDatabase, family: Family) -> tuple[int, ...]:
    values.column_types(scratch, family, as_view=True)
    summary = sql_files.subquery(sql_files.script("features/family_summary"))
    query = f"with family_rows as {values.rows_query(family)} from {summary}"
    return scratch.rows(query, [family.name])[0]
