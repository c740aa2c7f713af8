"""What each format version wrote still opens, whole. stored_formats.py writes the specimens."""

import json
import tarfile

import pytest
from corpus import article, article_set
from stored_formats import CURRENT, DELETED_PMID, SPECIMENS, answers, suggestions

import citemesh
from citemesh.store import warehouse_file
from citemesh.store.database import Database

ADVICE = (
    "if this format is released, raise FORMAT_VERSION and migrate the old one; "
    "either way, then run `python tests/stored_formats.py`"
)
COLUMNS = """
    select table_name, column_name, data_type from duckdb_columns()
    where table_name in (select table_name from duckdb_tables()) and table_name != 'users_table'
"""


@pytest.fixture(params=sorted(SPECIMENS.glob("*.txz")), ids=lambda specimen: specimen.stem)
def expected(request, tmp_path):
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path, filter="data")
    return json.loads((tmp_path / "expected.json").read_text("utf-8"))


def test_the_current_format_has_a_specimen():
    assert CURRENT.exists(), ADVICE


def test_a_stored_warehouse_answers_as_it_did_and_takes_more(expected, warehouse, load, rows):
    assert answers(warehouse.path) == expected["answers"], ADVICE
    with warehouse_file.writing(warehouse.path) as upgraded, warehouse_file.in_memory() as new:
        assert set(upgraded.rows(COLUMNS)) == set(new.rows(COLUMNS)), ADVICE
    assert answers(warehouse.path) == expected["answers"], ADVICE
    load(article_set(article(700), article(DELETED_PMID, revised="2019-01-01")))
    assert rows("select pmid from documents where pmid > 500") == [(700,)]


def test_a_stored_model_suggests_as_it_did(expected):
    for now, then in zip(suggestions("model"), expected["suggestions"], strict=True):
        assert now == pytest.approx(then, abs=1e-3), ADVICE


def test_a_stored_model_explains_itself(expected):
    [record] = citemesh.load_model("model").predict("Asthma in a 9-year-old boy", explain=True)
    reasons = {heading["name"]: heading["reason"] for heading in record["headings"]}
    assert reasons["Asthma"].startswith("Named in the title")


def test_a_large_warehouse_is_scored_before_it_is_migrated(expected, warehouse):
    with Database(warehouse.path) as stored:
        stored.execute("update record_headings set name = 'Heading', is_major = record_id % 2 = 0")
        stored.execute("insert into record_headings select h.* from record_headings h, range(300)")
    model = citemesh.load_model("model")
    scored = model.evaluate(warehouse, "pmid <= 20", allow_training_documents=True)
    assert scored.metrics.overall["micro_f"] > 0.8
