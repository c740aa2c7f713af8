"""`python tests/test_learning_from_reviews.py` writes the specimen of a new format of reviews."""

import json
import lzma
import pickle
import shutil
import tarfile
from pathlib import Path

import numpy as np
import pytest
from corpus import json_lines, labelled_records
from querying import most_rows
from stored_formats import SPECIMENS
from test_reviews import AIDS, ARTICLES, ASTHMA, HEART

import citemesh
from citemesh.api.reviews import open_reviews
from citemesh.store import review_file, warehouse_file
from citemesh.store.handle import WarehouseHandle
from citemesh.store.narrowing import narrowed
from citemesh.store.reviewed_documents import add_reviews, count_reviews
from citemesh.store.selection import select_documents

LONG_TITLE = "A cohort of schoolchildren who wheeze, followed for twenty years"
LONG_ABSTRACT = "Nobody had counted these attacks before, so we counted every one of them. " * 4
STORED = {"pmid": 500, "doi": "10.1/x", "title": LONG_TITLE, "abstract": LONG_ABSTRACT}
NEW = [
    {"text": f"Retrovirus cohort {word}\nZidovudine {word} lymphocytes.", "subjects": [AIDS]}
    for word in map("".join, zip("bcdfghjklmnpqrtvwxzb", "aeiouaeiouaeiouaeioo", strict=True))
]


@pytest.fixture
def copy(trained, warehouse):
    shutil.copy(trained.warehouse.path, warehouse.path)
    return warehouse


@pytest.fixture
def review(trained, write):
    """Finish each record with these changes."""

    def finish(records, changes, done=True):
        reviews = open_reviews()
        batch = reviews.create_batch(write("in.jsonl", json_lines(records)), trained.model)["id"]
        reviews.index_batch(batch, trained.model)
        for position in range(1, len(records) + 1):
            reviews.decide(batch, position, 1, changes, done, trained.model)

    return finish


def labels(database, condition):
    query = f"select descriptor_ui from headings semi join (from documents where {condition})"
    return {ui for (ui,) in database.rows(f"{query} using (doc_id)")}


def test_a_review_finds_its_document_and_no_other(copy, load, review, sql_rows):
    assert sql_rows("from reviews") == []
    load(json_lines([STORED]))
    copies = [
        {"pmid": 500, "title": LONG_TITLE.upper()},
        {"doi": "https://doi.org/10.1/X", "title": "Schoolchildren who wheeze"},
        {"title": LONG_TITLE, "abstract": f"BACKGROUND: {LONG_ABSTRACT}"},
        {"title": LONG_TITLE, "abstract": f"In short. {LONG_ABSTRACT}"},
        {"title": LONG_TITLE},
        {"abstract": LONG_ABSTRACT},
    ]
    others = [{"pmid": 500, "title": "Gout of the toe"}, {"pmid": 501, "title": LONG_TITLE}]
    review(copies + others, [{"ui": HEART}])
    found = [doc_id for (doc_id,) in sql_rows("select doc_id from reviews order by position")]
    assert found[:-2] == [500] * len(copies)
    assert max(found[-2:]) < 0 and found[-1] != found[-2]


def test_training_sees_decisions_and_no_suggestion(copy, review, trained, tmp_path, sql_rows):
    first, second = labelled_records(2)
    review([first], [{"ui": AIDS}])
    review([first, ARTICLES[0] | {"authors": ["Roe J"], "references": [7]}], [{"ui": HEART}])
    review([second, ARTICLES[1]], [{"ui": HEART}], done=False)
    open_reviews().learn(trained.model, [NEW[0], {"text": "Lost", "subjects": ["http://x/1"]}])
    assert sql_rows("select source, count(*) from reviews group by 1 order by 1") == [
        *[("learn", 1), ("review", 3)]
    ]
    before = copy.path.read_bytes()
    with warehouse_file.reading(copy.path) as database:
        add_reviews(database, tmp_path / "work")
        sent = pickle.dumps(WarehouseHandle(database))
        assert len(select_documents(database, "doc_id in (select doc_id from reviews)")) == 3
    open_reviews().delete_batch(2)  # A worker sees the reviews as the training found them.
    with pickle.loads(sent).opened() as database:
        assert labels(database, "pmid = 1") == labels(database, "own_id = 'a'") == {HEART}
        assert labels(database, "pmid = 2") == {*second["mesh"]}
        assert database.value("select count(*) from documents") == 362
        assert database.value("select count(*) - count(distinct term) from words") == 0
        words = "select string_agg(term, ' ' order by position) from tokens where doc_id < 0"
        assert {text for (text,) in database.rows(f"{words} group by doc_id")} == {
            "asthma in patients wheeze airway inhaler women",
            "retrovirus cohort ba zidovudine ba lymphocytes",
        }
        assert database.rows("select last_name from authors") == [("Roe",)]
        assert database.rows("select cited_pmid from citations where citing_id < 0") == [(7,)]
        chosen = {"selected_documents": select_documents(database, "doc_id <= 2")}
        for view in ("given_headings", "tokens", "authors"):
            query = f"from {view} semi join selected_documents using (doc_id)"
            in_a_batch = database.rows(narrowed(database, query), **chosen)
            assert sorted(map(repr, in_a_batch)) == sorted(
                map(repr, database.rows(query, **chosen))
            )
        query = narrowed(database, "from given_labels semi join selected_documents using (doc_id)")
        assert most_rows(database, query, "JOIN", selected_documents=np.array([1, 360])) < 100
    assert copy.path.read_bytes() == before


def test_a_reviewed_test_document_stays_out_of_training(copy, review, trained, tmp_path):
    copy.split("s")
    query = "select title, abstract from documents where in_split(doc_id, 's', 'test') limit 1"
    review([*copy.sql(query).to_dicts(), ARTICLES[0]], [{"ui": HEART}])
    with warehouse_file.reading(copy.path) as database:
        add_reviews(database, tmp_path / "work")
        for where, count in (
            ("in_split(doc_id, 's', 'train')", 0),
            ("not in_split(doc_id, 's', 'test')", 1),
        ):
            counts = count_reviews(database, select_documents(database, where, labelled=True))
            assert [*counts.values()] == [count, 2 - count]


def test_the_next_model_learns_and_says_so(copy, review, trained, cli):
    assert open_reviews().learn(trained.model, NEW) == len(NEW)
    # The same text under another PMID is another document, which the guard knows by its text.
    review([trained.test_records[0] | {"pmid": 999}], [{"ui": HEART}])
    outcome = cli("train --fast --where 'pmid <= 60 or doc_id < 0'")
    assert "Reviewed records among them: 21." in outcome.out
    for model, is_known in ((trained.model, False), (citemesh.load_model(), True)):
        (predicted,) = model.predict("Retrovirus cohort\nZidovudine and lymphocytes.")
        assert (AIDS in [heading["ui"] for heading in predicted["headings"]]) == is_known
    assert "1 of these 60 documents were in" in cli("evaluate --where 'pmid > 300'").err


def test_a_warehouse_of_an_earlier_release_shows_reviews(trained, tmp_path):
    with tarfile.open(SPECIMENS / "warehouse-1-model-1.txz") as archive:
        archive.extract("citemesh.duckdb", filter="data")
    open_reviews().learn(trained.model, NEW)
    with warehouse_file.reading(Path("citemesh.duckdb")) as database:
        before = select_documents(database, None, labelled=True)
        add_reviews(database, tmp_path / "work")
        added = np.setdiff1d(select_documents(database, None, labelled=True), before)
        assert count_reviews(database, added)["count_reviews"] == len(added) == len(NEW)


def test_damaged_reviews_fail_only_the_queries_that_read_them(copy, write, sql_rows):
    write("reviews.sqlite", "not a database, " * 100)
    assert sql_rows("select count(*) from documents") == [(360,)]
    with pytest.raises(citemesh.CitemeshError, match=r"reviews in .* cannot be used"):
        sql_rows("from reviews")


def test_there_is_a_specimen_of_this_format():
    assert (SPECIMENS / f"reviews-{review_file.FORMAT_VERSION}.sqlite.xz").is_file()


@pytest.mark.parametrize("specimen", sorted(SPECIMENS.glob("reviews-*.xz")), ids=lambda p: p.name)
def test_stored_reviews_open_whole(specimen, copy, tmp_path):
    Path("reviews.sqlite").write_bytes(lzma.decompress(specimen.read_bytes()))
    reviews = open_reviews()
    assert [(b["name"], b["count_done"]) for b in reviews.batches()] == [("in.jsonl", 1)]
    reviews.export(1, "jsonl", "out.jsonl")
    exported = json.loads(Path("out.jsonl").read_text().splitlines()[0])
    assert [(h["ui"], h["major"]) for h in exported["headings"]] == [(ASTHMA, True), (HEART, None)]
    for format_name in ("html", "marc", "xlsx"):
        reviews.export(1, format_name, "out", with_undecided=True)
    with warehouse_file.reading(copy.path) as database:
        add_reviews(database, tmp_path / "work")
        assert labels(database, "doc_id < 0") == {ASTHMA, HEART, AIDS}
    assert not reviews.undo(1, 1, 2)["done"]


def write_specimen():
    with tarfile.open(SPECIMENS / "warehouse-1-model-1.txz") as archive:
        archive.extractall(filter="data")
    model, reviews = (
        citemesh.load_model("model", "citemesh.duckdb"),
        open_reviews("citemesh.duckdb"),
    )
    Path("in.jsonl").write_text(json_lines(ARTICLES))
    reviews.index_batch(reviews.create_batch("in.jsonl", model)["id"], model)
    reviews.decide(1, 1, 1, [{"ui": ASTHMA, "major": True}, {"ui": HEART}], done=True)
    reviews.learn(model, NEW[:1])
    with review_file.transaction(Path("reviews.sqlite"), writes=True) as connection:
        connection.execute("update batches set model_path = 'model'")
    with (SPECIMENS / f"reviews-{review_file.FORMAT_VERSION}.sqlite.xz").open("xb") as file:
        file.write(lzma.compress(Path("reviews.sqlite").read_bytes()))


if __name__ == "__main__":
    import contextlib
    import tempfile

    with tempfile.TemporaryDirectory() as place, contextlib.chdir(place):
        write_specimen()
