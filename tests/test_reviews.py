import gzip
import json
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from corpus import article, article_set, json_lines, mesh_xml

from citemesh import CitemeshError
from citemesh.api.reviews import EXPORT_FORMATS, ConflictError, NotFoundError, open_reviews
from citemesh.runtime.errors import ModelError
from citemesh.store import warehouse_file
from citemesh.vocabulary.thesauri import Thesauri
from citemesh.workflows import review

HEART, INFARCTION, ASTHMA, AIDS = "D900001", "D900002", "D900003", "D900009"
ARTICLES = [
    {"id": "a", "title": "Asthma in patients", "abstract": "Wheeze, airway, inhaler, women."},
    {"title": "Heart attack in rats", "abstract": "Troponin, myocardial infarction, rodents."},
    {"id": "blank", "title": ""},
]
QUALIFIER = (
    "<AllowableQualifiersList><AllowableQualifier><QualifierReferredTo>"
    "<QualifierUI>Q000188</QualifierUI><QualifierName><String>drug therapy</String></QualifierName>"
    "</QualifierReferredTo></AllowableQualifier></AllowableQualifiersList><TreeNumberList>"
)


@pytest.fixture
def reviews():
    return open_reviews()


@pytest.fixture
def batch(reviews, trained, write):
    made = reviews.create_batch(write("new.jsonl", json_lines(ARTICLES)), trained.model)["id"]
    reviews.index_batch(made, trained.model)
    return made


def statuses(record):
    return {heading["ui"]: heading["status"] for heading in record["headings"]}


def test_a_batch_holds_what_predict_gives(reviews, batch, trained):
    assert [entry["id"] for entry in reviews.records(batch)] == ["a", "2", "blank"]
    assert reviews.batch(batch)["state"] == "ready"
    record, predicted = (
        reviews.record(batch, 1),
        trained.model.predict(ARTICLES[0], explain=True)[0],
    )
    assert statuses(record)[ASTHMA] == "suggested"
    for key in ("ui", "score", "evidence"):
        assert [h[key] for h in record["headings"]] == [h[key] for h in predicted["headings"]]
    assert record["paragraphs"] == predicted["paragraphs"]


def test_indexing_goes_on_where_it_stopped(reviews, trained, write, monkeypatch):
    monkeypatch.setattr(review, "_FIRST_CHUNK", 1)
    batch = reviews.create_batch(write("new.jsonl", json_lines(ARTICLES)), trained.model)["id"]

    def fail(*_):
        raise ModelError("it broke")

    with pytest.raises(ModelError):
        reviews.index_batch(batch, trained.model, fail)
    facts = reviews.batch(batch)
    assert (facts["state"], facts["message"], facts["count_indexed"]) == ("failed", "it broke", 1)
    reviews.decide(batch, 1, 1, [{"ui": ASTHMA}], done=True)
    assert reviews.export(batch, "jsonl", "out")[0].endswith("no headings: 2")
    lines = map(json.loads, Path("out").read_text().splitlines())
    assert [len(line["headings"]) for line in lines] == [1, 0, 0]
    reviews.index_batch(batch, trained.model)
    listed = [(entry["id"], entry["done"]) for entry in reviews.records(batch)]
    assert listed == [("a", True), ("2", False), ("blank", False)]


def test_a_bad_file_makes_no_batch(reviews, trained, write):
    with pytest.raises(CitemeshError, match=r"^bad\.csv\.gz: .*damaged"):
        reviews.create_batch(
            write("bad.csv.gz", gzip.compress(b"title\nAsthma\n")[:-9]), trained.model
        )
    assert reviews.batches() == []
    assert not Path("reviews.sqlite").exists()


def test_decisions_and_undo(reviews, batch, load):
    load(mesh_xml().replace("<TreeNumberList>", QUALIFIER))
    first = reviews.record(batch, 1)
    changes = [{"ui": ASTHMA, "major": True, "qualifiers": ["Drug Therapy"]}, {"ui": AIDS}]
    second = reviews.decide(batch, 1, 1, changes)
    headings = {heading["ui"]: heading for heading in second["headings"]}
    assert (headings[ASTHMA]["status"], headings[ASTHMA]["major"]) == ("accepted", True)
    assert [q["ui"] for q in headings[ASTHMA]["qualifiers"]] == ["Q000188"]
    assert (headings[AIDS]["added"], headings[AIDS]["status"]) == (True, "accepted")
    third = reviews.decide(batch, 1, 2, [{"ui": ASTHMA, "status": "rejected"}], done=True)
    assert (third["done"], statuses(third)[ASTHMA]) == (True, "rejected")
    assert reviews.undo(batch, 1, 3) == second | {"version": 4}
    assert reviews.undo(batch, 1, 4) == first | {"version": 5}
    with pytest.raises(CitemeshError, match="nothing to undo"):
        reviews.undo(batch, 1, 5)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"ui": "D000000"}, "no heading 'D000000'"),
        ({"ui": ASTHMA, "qualifiers": ["ethics"]}, "takes no qualifier 'ethics'"),
        ({"ui": ASTHMA, "status": "maybe"}, "no such status"),
        ({"ui": ASTHMA, "major": "no"}, "true or false"),
        ({}, "names no heading"),
    ],
)
def test_a_bad_change_changes_nothing(reviews, batch, change, message):
    before = reviews.record(batch, 1)
    with pytest.raises(CitemeshError, match=message):
        reviews.decide(batch, 1, 1, [{"ui": AIDS}, change], done=True)
    assert reviews.record(batch, 1) == before


def test_of_several_tabs_one_wins_and_the_others_are_told(batch, trained):
    def add(ui):
        try:
            return True, open_reviews().decide(batch, 1, 1, [{"ui": ui}], model=trained.model)
        except ConflictError as error:
            return False, error.record

    with ThreadPoolExecutor(3) as threads:
        outcomes = [*threads.map(add, [HEART, INFARCTION, AIDS])]
    assert sorted(has_won for has_won, _ in outcomes) == [False, False, True]
    assert all(record == open_reviews().record(batch, 1) for _, record in outcomes)


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")
def test_a_kill_keeps_what_was_confirmed_and_no_more(reviews, batch):
    program = f"""
import os, pathlib, sys
sys.path.insert(0, {str(Path(__file__).parents[1])!r})
from citemesh.store.review_file import transaction
from citemesh.store.reviews import ReviewStore
path = pathlib.Path("reviews.sqlite")
ReviewStore(path).change({batch}, 1, 1, lambda record: [], True)
with transaction(path, writes=True) as connection:
    connection.execute("pragma cache_size = 1")
    connection.execute("update uploads set content = zeroblob(1000000)")
    connection.execute("update records set is_done = false")
    os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == -9
    assert Path("reviews.sqlite-journal").exists()
    assert [entry["done"] for entry in reviews.records(batch)] == [True, False, False]


def test_a_deleted_batch_leaves_nothing(reviews, batch):
    reviews.delete_batch(batch)
    assert b"Troponin" not in Path("reviews.sqlite").read_bytes()
    for missing in (batch, 10**30):
        with pytest.raises(NotFoundError):
            reviews.record(missing, 1)


def test_a_newer_or_foreign_file_is_refused(reviews, batch):
    for pragma, message in (("user_version = 2", "newer"), ("application_id = 0", "not citemesh")):
        connection = sqlite3.connect("reviews.sqlite")
        connection.execute(f"pragma {pragma}")
        connection.close()
        with pytest.raises(CitemeshError, match=message):
            reviews.batches()


@pytest.mark.parametrize("has_warehouse", [True, False])
def test_searching_the_vocabulary(reviews, trained, load, has_warehouse):
    if has_warehouse:
        load(mesh_xml())
    vocabulary = reviews.vocabulary(None if has_warehouse else trained.model)
    found = [(entry["ui"], entry["matched"]) for entry in vocabulary.search("HEA")]
    assert found == [(HEART, None), (INFARCTION, "Heart Attack")]
    for text in ("infarct, myoc", "d900002", "https://id.nlm.nih.gov/mesh/D900002"):
        assert [entry["ui"] for entry in vocabulary.search(text)] == [INFARCTION]
    assert vocabulary.search("(*") == vocabulary.search("eart") == []
    (tree,) = vocabulary.concept(INFARCTION)["trees"]
    assert [step["ui"] for step in tree["path"]] == [HEART, INFARCTION]
    assert [child["ui"] for child in vocabulary.concept(HEART)["children"]] == [INFARCTION]


def test_the_vocabulary_follows_the_warehouse_and_outlasts_its_lock(reviews, warehouse, load):
    load(mesh_xml())
    assert reviews.vocabulary().search("gout") == []
    load(mesh_xml([("D900011", "Gout", "C05.550", [])]))
    assert len(reviews.vocabulary().search("gout")) == 1
    with warehouse_file.writing(warehouse.path) as database:
        database.execute("create table mine as select 1")
        assert len(reviews.vocabulary().search("gout")) == 1


def test_only_accepted_headings_are_exported(reviews, batch):
    reviews.decide(batch, 1, 1, [{"ui": ASTHMA, "status": "accepted"}, {"ui": AIDS}], done=True)
    reviews.decide(batch, 2, 1, [{"ui": INFARCTION, "status": "rejected"}])

    def exported(**choices):
        notes = reviews.export(batch, "jsonl", "out.jsonl", **choices)
        assert notes[0].endswith(": 2")
        lines = map(json.loads, Path("out.jsonl").read_text().splitlines())
        return [{heading["ui"] for heading in line["headings"]} for line in lines]

    assert exported() == [{ASTHMA, AIDS}, set(), set()]
    assert exported(with_undecided=True)[1] == {"D900008"}
    for name, (_, suffix, _) in EXPORT_FORMATS.items():
        reviews.export(batch, name, f"out{suffix}")
        if name not in ("xlsx", "parquet"):
            content = Path(f"out{suffix}").read_text()
            assert "Acquired Immunodeficiency Syndrome" in content, name
            assert "Myocardial Infarction" not in content, name


def test_without_lists_of_qualifiers_those_of_the_records_are_offered(reviews, load):
    heading = (
        f'<MeshHeadingList><MeshHeading><DescriptorName UI="{HEART}">Heart Diseases'
        '</DescriptorName><QualifierName UI="Q000601">surgery</QualifierName>'
        "</MeshHeading></MeshHeadingList>"
    )
    load(mesh_xml(), article_set(article(1, in_citation=heading)))
    assert reviews.vocabulary().qualifiers(ASTHMA) == [{"ui": "Q000601", "name": "surgery"}]


def test_another_vocabulary_has_trees_of_parents(warehouse, write):
    terms = [("1", "plants", "3"), ("2", "trees", "1"), ("3", "life", "1"), ("4", "oaks", "2")]
    stanzas = "".join(f"\n[Term]\nid: PO:{n}\nname: {t}\nis_a: PO:{up}\n" for n, t, up in terms)
    warehouse.ingest(write("po.obo", f"format-version: 1.2\nontology: po\n{stanzas}"))
    (name,) = warehouse.sql("select vocabulary from vocabularies")["vocabulary"]
    concept = Thesauri(warehouse.path).get(name).concept("PO:2")
    assert [step["name"] for step in concept["trees"][0]["path"]] == ["life", "plants", "trees"]
    assert [child["name"] for child in concept["children"]] == ["oaks"]
