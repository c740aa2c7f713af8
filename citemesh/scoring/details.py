"""Major topics, qualifiers, publication types and supplementary concepts, against the indexers'."""

from collections.abc import Iterable

import polars as pl

from citemesh.scoring.measures import micro, prefixed, tally

# Each kind of detail, by its key in results, and what people call it.
KINDS = {
    "major": "major topics",
    "qualifiers": "heading and qualifier pairs",
    "publication_types": "publication types",
    "concepts": "supplementary concepts",
}


def as_headings(details: pl.DataFrame) -> pl.DataFrame:
    """With all that identifies a detail in `descriptor_ui`, to be scored as a heading is."""
    item = pl.concat_str("descriptor_ui", "code", separator="/", ignore_nulls=True)
    return details.drop_nulls("code").with_columns(descriptor_ui=item)


def carriers(gold: pl.DataFrame) -> pl.DataFrame:
    """The doc_id of each document that can carry the one kind of these gold rows."""
    return gold.filter(pl.col("code").is_null()).select("doc_id")


def measure_details(
    gold: pl.DataFrame, suggested: pl.DataFrame, kinds: Iterable[str]
) -> dict[str, dict[str, float]]:
    """For each kind that some gold row has, micro scores on the documents that can carry it."""
    measured = {}
    for kind in kinds:
        given = gold.filter(kind=kind)
        documents, right = carriers(given), as_headings(given)
        if len(right):
            found = suggested.filter(kind=kind).join(documents, on="doc_id", how="semi")
            counts = tally(right, as_headings(found))
            measured[kind] = {
                "count_documents": len(documents),
                "count_gold": int(counts["count_gold"].sum()),
                **prefixed("micro", micro(counts)),
            }
    return measured
