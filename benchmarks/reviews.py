"""How much 200 corrected records of a subject that a model has never seen help it there.

Nobody corrected anything: the headings of NLM's indexers stand in for a reviewer's decisions.
As a control, the model is also given as many corrected records on other subjects.
"""

import json
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import citemesh
from benchmarks.harness import parser, publish, with_interval
from citemesh.api.reviews import Reviews, open_reviews
from citemesh.indexer import growth
from citemesh.scoring.significance import paired_bootstrap

SUBJECT = "D003715"  # Dengue.
COUNT_BASE, COUNT_REVIEWED = 2000, 200
HEADER = ["Reviewed records", "Training", "Micro-F", "Change (95% interval)"]

# One copy of each text, in an order as good as random.
_RECORDS = """
    select
        any_value(pmid) as pmid,
        any_value(title) as title,
        any_value(abstract) as abstract,
        any_value(year) as year,
        any_value(journal) as journal,
        list(descriptor_ui order by descriptor_ui) as mesh
    from (from documents qualify row_number() over (partition by text_key order by doc_id) = 1)
    inner join headings using (doc_id)
    where abstract is not null
    group by doc_id
    order by md5(doc_id::varchar)
"""

Records = list[dict[str, Any]]


def labelled(path: Path, source: Path) -> Records:
    warehouse = citemesh.open_warehouse(path)
    warehouse.ingest(source)
    return warehouse.sql(_RECORDS).to_dicts()


def written(path: Path, records: Records) -> Path:
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return path


def correct(reviews: Reviews, model: citemesh.TrainedModel, path: Path, records: Records) -> int:
    """Review the records as the page would, and return the batch's number."""
    batch: int = reviews.create_batch(written(path, records), model)["id"]
    reviews.index_batch(batch, model)
    vocabulary = reviews.vocabulary(model)
    for position, record in enumerate(records, 1):
        suggested = reviews.record(batch, position)["headings"]
        statuses = {heading["ui"]: "rejected" for heading in suggested}
        statuses |= dict.fromkeys(filter(vocabulary.id_of, record["mesh"]), "accepted")
        changes = [{"ui": ui, "status": status} for ui, status in statuses.items()]
        reviews.decide(batch, position, 1, changes, done=True, model=model)
    return batch


def rows(
    folder: Path, mesh: Path, base: Records, reviewed: dict[str, Records], test: Records
) -> Iterator[list[object]]:
    warehouse = citemesh.open_warehouse(folder / "citemesh.duckdb")
    warehouse.ingest([mesh, written(folder / "base.jsonl", base)])
    reviews, test_file = open_reviews(warehouse.path), written(folder / "test.jsonl", test)
    first = warehouse.train(model=folder / "base", fast=True)
    before = first.evaluate(test_file)
    yield ["None", "", f"{before.metrics.overall['micro_f']:.3f}", ""]
    for name, records in reviewed.items():
        batch = correct(reviews, first, folder / "batch.jsonl", records)
        for how, from_scratch in {"Added to the model": False, "`--from-scratch`": True}.items():
            shutil.rmtree(folder / "again", ignore_errors=True)
            again = shutil.copytree(first.path, folder / "again")
            model = warehouse.train(model=again, fast=True, from_scratch=from_scratch)
            assert model.card["trained_on"]["count_reviews"] == len(records)
            assert model.card["count_added_documents"] == (0 if from_scratch else len(records))
            sides = (
                e.candidates.filter("is_suggested") for e in (before, model.evaluate(test_file))
            )
            change = paired_bootstrap(before.gold, *sides)
            yield [f"{len(records)} {name}", how, f"{change.second:.3f}", with_interval(change, 3)]
        reviews.delete_batch(batch)


def main(data: Path, folder: Path) -> None:
    growth.MIN_DOCUMENTS = COUNT_BASE  # So small a model is otherwise always trained anew.
    broad = labelled(folder / "broad.duckdb", data / "abstracts" / "broad.xml.gz")
    more = labelled(folder / "more.duckdb", data / "more" / "records.xml.gz")
    others = [record for record in broad if SUBJECT not in record["mesh"]]
    subject = [record for record in more if SUBJECT in record["mesh"]]
    reviewed = {
        "on dengue": subject[:COUNT_REVIEWED],
        "on other subjects": others[COUNT_BASE : COUNT_BASE + COUNT_REVIEWED],
    }
    table = rows(folder, data / "mesh", others[:COUNT_BASE], reviewed, subject[COUNT_REVIEWED:])
    publish("results.md", "reviews", HEADER, table)


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--folder", type=Path, help="where to keep the warehouses, for reuse")
    given = arguments.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        main(given.data, given.folder or Path(temporary))
