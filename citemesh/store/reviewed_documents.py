"""Reviews as part of the warehouse, for one read-only connection: that of a training.

Temporary views from sql/scripts/reviewed stand in front of the stored relations. What they add
lies in a folder, so that a cluster's workers see the same reviews, whatever is decided meanwhile.
"""

from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from citemesh.readers.batches import to_batch
from citemesh.readers.items import Heading
from citemesh.readers.units import FileRead, Unit
from citemesh.store import sql_files, warehouse_file
from citemesh.store.database import Database, quoted
from citemesh.store.finished_reviews import FinishedReviews
from citemesh.store.loading import load_unit
from citemesh.store.review_file import review_path
from citemesh.store.selection import DocIds
from citemesh.store.tokenising import tokenised

_TABLES = (
    *("documents", "document_sections", "document_paragraphs", "words", "record_tokens"),
    *("records", "record_sections", "record_paragraphs", "record_authors", "record_references"),
)
_VIEWS = ("given_labels", "listed_concepts")
_HELPERS = ("review_decisions", "added_documents", "word_numbers")


def add_reviews(warehouse: Database, folder: Path) -> None:
    """From here on, the connection shows reviewed records as labelled documents."""
    assert warehouse.path
    finished = FinishedReviews(review_path(warehouse.path))
    if not len(finished.table):
        return
    with warehouse.registered(stored_reviews=finished.table):
        warehouse.execute(sql_files.warehouse("outputs")["reviews"])
        matched = warehouse.arrow("from temp.reviews")
        warehouse.execute("drop view temp.reviews")
    latest = warehouse.arrow(sql_files.script("reviews/latest_reviews"), matched_reviews=matched)
    folder.mkdir()
    pq.write_table(latest, folder / "latest_reviews.parquet")
    _stage(latest, finished, folder)
    show_reviews(warehouse, folder)


def show_reviews(warehouse: Database, folder: Path) -> None:
    """Those that `add_reviews` left in the folder."""
    latest = pq.read_table(folder / "latest_reviews.parquet")
    warehouse.execute("create temp table latest_reviews as from given", given=latest)
    warehouse_file.set_aside(warehouse, [*_TABLES, *_VIEWS])
    for name in _TABLES:
        staged, ingested = quoted(f"staged_{name}"), warehouse_file.name_aside(name)
        warehouse.execute(f"create temp table {staged} as from {ingested} limit 0")
        rows = pq.read_table(folder / f"{name}.parquet")
        warehouse.execute(f"insert into {staged} by name from given", given=rows)
    for name in (*_HELPERS, *_TABLES, *_VIEWS):
        warehouse.run(f"reviewed/{name}")
    warehouse.set_variable("reviews_folder", str(folder.absolute()))


def count_reviews(warehouse: Database, doc_ids: DocIds) -> dict[str, Any]:
    """For a card: how many are among these documents, and how many are not."""
    if not warehouse_file.reviews_folder(warehouse):
        return {"count_reviews": 0, "count_reviews_left_out": 0}
    script = sql_files.script("reviews/count_reviews")
    counts: dict[str, Any] = warehouse.arrow(script, selected_documents=doc_ids).to_pylist()[0]
    return counts


def _stage(latest: pa.Table, finished: FinishedReviews, folder: Path) -> None:
    """Load the new texts as ingest would, into a warehouse of their own."""
    new = {row["doc_id"]: row for row in latest.to_pylist() if row["is_new"]}
    # Without identifiers, none is merged with another. The headings bring their words along.
    records = [
        finished.record(row["review_no"])._replace(
            pmid=None,
            pmcid=None,
            doi=None,
            own_id=str(row["review_no"]),
            source_kind="other",
            headings=[Heading(entry["ui"], entry["name"]) for entry in row["decisions"]],
        )
        for row in new.values()
    ]
    with warehouse_file.in_memory(sql_files.warehouse("schema", "text", "thesaurus")) as staging:
        if records:
            batch = tokenised(to_batch((0, record) for record in records))
            with staging.transaction():
                load_unit(
                    staging, Unit([FileRead("reviews", 0, True, "", "reviews")], iter([batch]))
                )
        for name in _TABLES:
            pq.write_table(staging.arrow(f"from {quoted(name)}"), folder / f"{name}.parquet")
