"""Each query of the cookbook gives the right rows, on a corpus small enough to work them out."""

import re
from pathlib import Path

import polars as pl
import pytest
from cited_corpus import CITING_SENTENCES, citing_article
from corpus import json_lines, mesh_xml

import citemesh

COOKBOOK = (Path(__file__).parents[1] / "docs/how-to/cookbook.md").read_text("utf-8")
RECIPES = dict(re.findall(r"### (.*?)\n.*?```sql\n(.*?)```", COOKBOOK, re.DOTALL))

FIELDS = ("pmid", "title", "journal", "year", "mesh", "references")
ARTICLES = [
    (1, "Aspirin after a heart attack", "A", 1990, ["Myocardial Infarction", "Aspirin"], []),
    (2, "Cardiac diseases of rats", "B", 1990, ["Heart Diseases"], [1]),
    (3, "High glucose and troponin", "A", 1991, ["Myocardial Infarction"], [1, 2]),
    (4, "Asthma, wheeze and glucosamine", "C", 1992, ["Asthma", "Lung"], []),
    (5, "Asthma of rats given aspirin", "C", 1992, ["Asthma"], []),
    (6, "Myocardial infarction in rats", "C", 1993, [], []),
    (7, "The lung after aspirin", "C", 1993, ["Lung", "Aspirin"], []),
]
ANSWERS = {
    "Which headings lie under a heading?": [
        ("D900001", "Heart Diseases", 0),
        ("D900002", "Myocardial Infarction", 1),
    ],
    "How has a topic grown?": [(1990, 2), (1991, 1)],
    "Which journals publish most on it?": [("A", 2)],
    "Which papers are about two things at once?": [(1, "Aspirin after a heart attack")],
    "What sets a group of papers apart?": [
        ("Asthma", 2, 1, 2 / 6, 3),
        ("Lung", 1, 0.5, 2 / 6, 1.5),
    ],
    "How is a word used?": [
        (3, "High ", "glucose", " and troponin"),
        (4, "Asthma, wheeze and ", "glucosamine", ""),
    ],
    "Where does a text name a heading that the indexers did not assign?": [
        ("Rats", 2),
        ("Aspirin", 1),
    ],
    "Which papers are cited most?": [(1, 3), (2, 1)],
    "How is a paper described by those who cite it?": [
        (2005, section.lower(), f"{sentence} [1].")
        for section, sentence in CITING_SENTENCES.items()
    ],
    "Is it cited for its methods or for its findings?": [("introduction", 1), ("methods", 1)],
    "Which words do its citers use that it does not?": [
        *((term, 2) for term in ["follows", "known", "nothing"]),
        *((term, 1) for term in ["acetylsalicylic", "acid", "diseases", "method", "prevents"]),
        *((term, 1) for term in ["scored", "usual"]),
    ],
    "Which fields cite it?": [("Heart Diseases", 2, 2), ("Myocardial Infarction", 1, 1.5)],
}
UNDER_A_TOPIC = "Which papers does the model put under a topic?"
NOT_GIVEN = "Where is the model sure of a heading that the indexers did not give?"


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cookbook")
    records = json_lines(dict(zip(FIELDS, article, strict=True)) for article in ARTICLES)
    files = {"mesh.xml": mesh_xml(), "a.jsonl": records, "citing.xml": citing_article(900, 1)}
    for name, text in files.items():
        (folder / name).write_text(text)
    warehouse = citemesh.open_warehouse(folder / "citemesh.duckdb")
    warehouse.ingest([folder / name for name in files])
    return warehouse


@pytest.fixture(scope="module")
def suggested(trained, stocked):
    """PMID, name and score of each stored suggestion, as the model gives them to Python."""
    trained.model.store_predictions(stocked, "other", "pmid < 900", threshold=0)
    trained.model.store_predictions(stocked, "trial", "pmid < 900", limit=2, threshold=0)
    batches = trained.model.predict_documents(stocked, "pmid < 900", limit=2, threshold=0)
    return pl.concat(batch.frame() for batch in batches).select("pmid", "name", "score").rows()


def close_to(rows):
    return [pytest.approx(row, abs=1e-3) for row in rows]


def test_every_question_is_checked():
    assert {*RECIPES} == {*ANSWERS, UNDER_A_TOPIC, NOT_GIVEN}


@pytest.mark.parametrize("question", ANSWERS)
def test_the_answer(stocked, question):
    assert stocked.sql(RECIPES[question]).rows() == close_to(ANSWERS[question])


def test_papers_that_the_model_puts_under_a_topic(stocked, suggested):
    best = {}
    for pmid, name, score in suggested:
        if name in ("Heart Diseases", "Myocardial Infarction"):
            best[pmid] = max(score, best.get(pmid, 0))
    assert 6 in best and 4 not in best
    found = stocked.sql(RECIPES[UNDER_A_TOPIC])
    assert sorted(found.select("doc_id", "score").rows()) == close_to(sorted(best.items()))
    assert found["score"].is_sorted(descending=True)


def test_headings_that_the_indexers_did_not_give(stocked, suggested):
    given = {pmid: mesh for pmid, _, _, _, mesh, _ in ARTICLES if mesh}
    expected = [row for row in suggested if row[0] in given and row[1] not in given[row[0]]]
    assert (5, "Rats") in [row[:2] for row in expected]
    found = stocked.sql(RECIPES[NOT_GIVEN])
    assert sorted(found.rows()) == close_to(sorted(expected))
    assert found["score"].is_sorted(descending=True)
