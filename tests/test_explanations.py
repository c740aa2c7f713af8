import json

import lxml.html
import numpy as np
import polars as pl
import pytest
from cited_corpus import CITING_SENTENCES, cited  # noqa: F401

from citemesh.features.inputs import in_warehouse
from citemesh.indexer.explanation import contributions
from citemesh.store import warehouse_file
from citemesh.writers.evidence_page import page_pieces

RECORD = {
    "title": "Ωμέγα 🫀 and Heart attacks",
    "abstract": "Chest pain in patients.\n\nAn infarction of the myocardial wall: <kbd>troponin.",
}


def headings_of(document):
    return {heading["name"]: heading for heading in document["headings"]}


def text_at(document, place):
    texts = {paragraph["paragraph"]: paragraph["text"] for paragraph in document["paragraphs"]}
    return texts[place["paragraph"]][place["start"] : place["end"]]


def test_matches_and_terms_point_at_their_words(trained):
    (document,) = trained.model.predict([RECORD], explain=True)
    heading = headings_of(document)["Myocardial Infarction"]
    matches, terms = heading["evidence"]["matches"], heading["evidence"]["terms"]
    assert [(match["part"], text_at(document, match), match["text"]) for match in matches] == [
        ("title", "Heart attacks", "Heart attacks"),
        ("abstract", *["infarction of the myocardial"] * 2),
    ]
    assert heading["reason"].startswith("Named in the title and abstract as “Heart attacks”")
    assert terms and all(text_at(document, term["places"][0]) == term["text"] for term in terms)
    assert terms == sorted(terms, key=lambda term: -term["weight"])


def test_words_of_a_term_that_stand_apart(trained):
    text = "Myocardial damage and troponin after infarction"
    (document,) = trained.model.predict(text, explain=True)
    evidence = headings_of(document)["Myocardial Infarction"]["evidence"]
    assert evidence["matches"] == []
    assert [word["text"] for word in evidence["scattered_words"]] == ["Myocardial", "infarction"]


def test_explaining_changes_no_score(trained):
    records = [*trained.test_records, {"title": ""}]
    plain, explained = (trained.model.predict(records, explain=flag) for flag in (False, True))
    assert [[(h["ui"], h["score"]) for h in document["headings"]] for document in explained] == [
        [(h["ui"], h["score"]) for h in document["headings"]] for document in plain
    ]
    assert trained.model.predict("?", explain=True)[0]["headings"] == []


def test_the_terms_add_up_to_the_score_that_the_ranker_saw(trained):
    indexer, doc_ids = trained.model.model, np.arange(301, 361)
    with (
        warehouse_file.reading(trained.warehouse.path) as database,
        indexer.batch(in_warehouse(database, doc_ids), "terms") as batch,
    ):
        seen = batch.query("from svm_scores where svm_score is not null order by doc_id")
        vectors = batch.get("vector_matrix")
    terms = contributions(seen, doc_ids, vectors, indexer.parts["svm_weights"])
    summed = seen.join(terms.group_by("doc_id", "label_id").sum(), on=["doc_id", "label_id"])
    biases = indexer.parts["svm_biases"][summed["label_id"].to_numpy()]
    assert summed["doc_id"].n_unique() == 60
    assert summed["weight"].to_numpy() + biases == pytest.approx(summed["svm_score"], abs=1e-4)


def test_the_papers_named_do_carry_the_heading(trained):
    carriers = trained.warehouse.sql("from headings").filter(pl.col("descriptor_ui") == "D900002")
    carriers = set(carriers["doc_id"])
    references = [*sorted(carriers)[:2], min(set(range(1, 300)) - carriers)]
    (document,) = trained.model.predict([{**RECORD, "references": references}], explain=True)
    evidence = headings_of(document)["Myocardial Infarction"]["evidence"]
    assert [paper["pmid"] for paper in evidence["cited_papers"]] == references[:2]
    similar = [paper["pmid"] for paper in evidence["similar_articles"]]
    assert len(similar) == 3 and carriers.issuperset(similar)
    assert 3 <= evidence["count_similar_carrying"] <= evidence["count_similar"]


def test_terminal_json_and_page(trained, cli, write):
    path = write("a.jsonl", json.dumps(RECORD))
    assert "title     “Heart attacks”" in cli("predict --explain", path, *trained.options).out
    line = cli("predict --explain --format jsonl", path, *trained.options).out
    assert [json.loads(line)] == trained.model.predict([RECORD], explain=True)
    page = lxml.html.fromstring(cli("predict --format html", path, *trained.options).out)
    assert [p.text_content() for p in page.find_class("abstract")] == RECORD["abstract"].split(
        "\n\n"
    )
    assert not page.xpath("//kbd | //script")
    number = page.xpath("//details[.//*[text() = 'Myocardial Infarction']]/@class")[0][1:]
    marked = "".join(mark.text for mark in page.find_class(f"n{number}"))
    assert marked == "Heart attacks" + "infarction of the myocardial"


def test_citing_passages_are_evidence_only_if_the_model_read_them(trained, cited):  # noqa: F811
    def passages(model):
        (document,) = model.predict(
            {"pmid": 1, "title": "Heart diseases"}, explain=True, threshold=0
        )
        assert ("Citing</dt>" in "".join(page_pieces([document]))) == (model is not trained.model)
        return headings_of(document)["Heart Diseases"]["evidence"]["citing_passages"]

    best, *_ = passages(trained.model.with_contexts(cited))
    assert (best["pmid"], best["section"]) == (900, "methods")
    assert best["text"] == f"{CITING_SENTENCES['Methods']} [1]."
    assert sorted(best["words"]) == ["diseases", "heart"]
    assert passages(trained.model) == []
