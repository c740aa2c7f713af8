"""The families that there are, and how much each says about the chosen documents."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from citemesh.features.errors import FeatureError
from citemesh.features.families import Family, FeatureNames, choose_families
from citemesh.features.inputs import THESAURUS
from citemesh.features.own_sql import OwnSql
from citemesh.features.relations import built_in_families
from citemesh.features.sealing import in_batches, sealed_for
from citemesh.features.values import build_family
from citemesh.runtime.progress import Progress
from citemesh.store import sql_files
from citemesh.store.batches import document_sizes
from citemesh.store.database import Database
from citemesh.store.graph import needed
from citemesh.store.sealed import Relations
from citemesh.store.selection import select_documents

_STEP = "Computing features"
_DESCRIPTION = re.compile(r"^comment on view \w+ is\s+'((?:[^']|'')*)'", re.MULTILINE)
_COUNTS: dict[str, Any] = {
    "family_no": pl.Int16,
    "feature_keys": pl.List(pl.UInt64),
    "count_values": pl.Int64,
    "count_covered": pl.Int64,
    "fault": pl.String,
}


def describe_families(
    warehouse: Database,
    features: FeatureNames | None,
    where: str | None,
    sample: int,
    progress: Progress,
) -> pl.DataFrame:
    """With no features, the built-in ones. `coverage` is the share of documents with a value."""
    own = OwnSql(warehouse)
    labels = [*choose_families(own, features or sorted(built_in_families()))]
    doc_ids = select_documents(warehouse, where)
    if sample:
        script = sql_files.script("features/sampled_documents")
        sampled = warehouse.arrow(script, [sample], selected_documents=doc_ids)
        doc_ids = np.sort(sampled["doc_id"].to_numpy())
    families = dict(enumerate(map(Family.of, labels)))
    progress(_STEP, 0.0)
    with sealed_for(warehouse, doc_ids, own.graph, own.tables) as sealed:
        sealed.give(batch_counts=_all_counts(families, warehouse, sealed, progress))
        sizes = sealed.query(sql_files.script("features/family_sizes"), [len(doc_ids)])
    return sizes.select(
        pl.Series("family", labels),
        pl.exclude("unavailable"),
        pl.Series("description", [*map(_description, families.values())]),
        "unavailable",
        count_documents=pl.lit(len(doc_ids), pl.Int64),
    )


def _all_counts(
    families: dict[int, Family], warehouse: Database, sealed: Relations, progress: Progress
) -> Iterator[pl.DataFrame]:
    """A batch at a time, unless a family may depend on all the documents together."""
    names = [family.name for family in families.values()]
    if not sql_files.warehouse("features").keys() >= {*names}:
        return iter([_counts(families, sealed)])
    read = needed(sealed.graph, names, THESAURUS)
    shared = {name: sealed.get(name) for name in read if name in THESAURUS}
    work, report = partial(_counts, families), partial(progress, _STEP)
    stored = document_sizes(warehouse, sealed.get("doc_ids")).sort("record_id", "doc_id")
    return in_batches(warehouse, stored["doc_id"].to_numpy(), sealed.graph, shared, work, report)


def _counts(families: dict[int, Family], relations: Relations) -> pl.DataFrame:
    frames = [pl.DataFrame(schema=_COUNTS)]
    for number, family in families.items():
        try:
            build_family(relations, family)
            script = sql_files.script("features/family_counts")
            counts = relations.query(script, [family.name, family.by_part])
            # Hashes take less room than features.
            counts = counts.with_columns(pl.col("feature_keys").list.eval(pl.element().hash()))
        except FeatureError as error:
            if family.name not in built_in_families():
                raise
            counts = pl.DataFrame({"fault": [str(error)]})
        frames.append(counts.with_columns(family_no=pl.lit(number, pl.Int16)))
    return pl.concat(frames, how="diagonal")


def _description(family: Family) -> str:
    found = _DESCRIPTION.search(built_in_families().get(family.name, ""))
    return found[1].replace("''", "'") if found else "Your own."
