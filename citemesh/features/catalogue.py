"""The families that there are, and how much each says about the chosen documents."""

import re

import numpy as np
import polars as pl

from citemesh.features.errors import FeatureError
from citemesh.features.families import Family, FeatureNames, choose_families
from citemesh.features.matrices import sealed_for
from citemesh.features.own_sql import OwnSql
from citemesh.features.relations import built_in_families
from citemesh.features.values import build_family
from citemesh.runtime.progress import Progress
from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.sealed import Relations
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
    own = OwnSql(warehouse)
    weights = choose_families(own, features or sorted(families))
    doc_ids = select_documents(warehouse, where)
    if sample:
        script = sql_files.script("features/sampled_documents")
        sampled = warehouse.arrow(script, [sample], selected_documents=doc_ids)
        doc_ids = np.sort(sampled["doc_id"].to_numpy())
    rows = []
    with sealed_for(warehouse, doc_ids, own.graph, own.tables) as sealed:
        for done, label in enumerate(weights):
            progress(f"Computing {label}", done / len(weights))
            name = Family.of(label).name
            found = _DESCRIPTION.search(families.get(name, ""))
            description = found[1].replace("''", "'") if found else "Your own."
            row = {"family": label, "description": description, "count_documents": len(doc_ids)}
            try:
                count_features, count_values, count_covered = _counts(sealed, Family.of(label))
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


def _counts(relations: Relations, family: Family) -> tuple[int, ...]:
    build_family(relations, family)
    script = sql_files.script("features/family_summary")
    return relations.query(script, [family.name, family.by_part]).row(0)
