"""Headings that no abstract gives away: only the body, the citers or the cited papers do."""

import json
import random

import pytest
from articles import jats, section
from corpus import json_lines, labelled_records, mesh_xml

import citemesh

IN_BODY, IN_CITERS, OF_CITED = "D900001", "D900009", "D800001"
SAYINGS = {True: "Acquired immunodeficiency syndrome was studied", False: "Others were studied"}


def body(names_it):
    return section("Methods", *["We saw heart diseases." if names_it else "We saw none."] * 3)


def citer(pmid, cited_pmid, names_it):
    text = section("Discussion", f"{SAYINGS[names_it]} [1].")
    return jats(text, [cited_pmid], title=f"Citer {pmid}", pmid=pmid)


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    rng, records, articles = random.Random(0), labelled_records(300), []
    for record in records:
        pmid = record["pmid"]
        in_body, in_citers, of_cited = (rng.random() < 0.4 for _ in range(3))
        record["mesh"] += [IN_BODY] * in_body + [IN_CITERS] * in_citers + [OF_CITED] * of_cited
        record["references"] = [1 if of_cited else 2]
        articles.append(jats(body(in_body), title=record["title"], pmid=pmid))
        articles.append(citer(1000 + pmid, pmid, in_citers))
    # The two cited papers carry no other heading, which their citers would mostly lack.
    records[0]["mesh"], records[1]["mesh"] = [OF_CITED], []
    articles += [citer(2001, 901, True), citer(2002, 902, False)]
    (folder / "mesh.xml").write_text(mesh_xml())
    (folder / "records.jsonl").write_text(json_lines(records))
    (folder / "articles.xml").write_text(f"<pmc-articleset>{''.join(articles)}</pmc-articleset>")
    warehouse = citemesh.open_warehouse(folder / "store" / "citemesh.duckdb")
    warehouse.ingest(folder.glob("*.*"))
    warehouse.train()
    return warehouse


@pytest.fixture
def score(planted, write, cli):
    def score_of(heading, content, *options):
        line = "predict --format jsonl --threshold 0 --warehouse"
        outcome = cli(line, planted.path, write("input", content), *options)
        return {h["ui"]: h["score"] for h in json.loads(outcome.out)["headings"]}[heading]

    return score_of


def test_body_text_of_a_jats_file_counts(score):
    named, unnamed = (score(IN_BODY, jats(body(flag), title="Asthma")) for flag in (True, False))
    assert named > 0.7 > 0.3 > unnamed


def test_a_body_counts_even_for_a_model_that_saw_none(trained):
    def asthma(words):
        record = {"title": "A study", "abstract": "Wheeze and glucose.", "body": words * 300}
        headings = trained.model.predict(record, threshold=0)[0]["headings"]
        return next(heading["score"] for heading in headings if heading["name"] == "Asthma")

    # Neither body names a heading. Later calls run the prepared plans.
    scores = [asthma(words) for words in ("The inhaler eased the airway. ", "It rained. ") * 2]
    assert scores[:2] == scores[2:]
    assert scores[0] > scores[1] + 0.02


def test_headings_of_cited_papers_count(score):
    carried, other = (
        score(OF_CITED, json_lines([{"title": "Asthma", "references": [pmid]}])) for pmid in (1, 2)
    )
    assert carried > 0.5 > 0.3 > other


def test_citing_passages_count_only_when_asked_for(score):
    named, unnamed = (json_lines([{"pmid": pmid, "title": "Asthma"}]) for pmid in (901, 902))
    assert score(IN_CITERS, named, "--contexts") > score(IN_CITERS, unnamed, "--contexts") + 0.4
    assert score(IN_CITERS, named) == score(IN_CITERS, unnamed)


def test_contexts_need_full_texts(trained, cli):
    assert "no citing passages" in cli("predict --text asthma --contexts", *trained.options).err


@pytest.fixture
def with_stubs(planted, tmp_path, write):
    """A warehouse that knows two more papers by their headings alone."""
    stubs = [
        {"pmid": 801, "title": "One stub", "mesh": [OF_CITED]},
        {"pmid": 802, "title": "Another stub", "mesh": ["D900007"]},
    ]
    warehouse = citemesh.open_warehouse(tmp_path / "stubs.duckdb")
    warehouse.ingest(write("stubs.jsonl", json_lines(stubs)), text_where="false")
    return citemesh.load_model(warehouse=planted.path), warehouse


def first_score(model, *records):
    headings = model.predict(records, threshold=0, explain=True)[0]["headings"]
    return next((h for h in headings if h["ui"] == OF_CITED), {"score": 0})


def test_a_warehouse_lends_the_headings_of_cited_papers_when_asked(with_stubs):
    plain, warehouse = with_stubs
    model = plain.with_cited_headings(warehouse)
    citing, other = ({"title": "Asthma", "references": [pmid]} for pmid in (801, 802))
    assert first_score(model, citing)["score"] > 0.5 > 0.3 > first_score(model, other)["score"]
    assert first_score(model, citing)["evidence"]["cited_papers"][0]["title"] == "One stub"
    assert first_score(plain, citing) == first_score(plain, other)


def test_the_headings_of_a_document_being_scored_are_never_lent(with_stubs):
    plain, warehouse = with_stubs
    records = [{"title": "Asthma", "references": [801]}, {"pmid": 801, "title": "Also scored"}]
    lent = first_score(plain.with_cited_headings(warehouse), *records)
    assert lent == first_score(plain, *records)


def test_training_learns_from_stubs_but_from_no_document_that_could_be_a_test(warehouse, write):
    rng, records = random.Random(0), labelled_records(200, first_pmid=10)
    for record in records:
        is_given = rng.random() < 0.4
        record["mesh"] += [OF_CITED] * is_given
        record["references"] = [1 if is_given else 2]
    cited = [{"pmid": 1, "title": "A", "mesh": [OF_CITED]}, {"pmid": 2, "title": "B"}]
    path = write("records.jsonl", json_lines(records + cited))

    def gain():
        model = warehouse.train("pmid >= 10", cited_headings=True, fast=True)
        texts = [{"title": "Asthma and wheeze", "references": [pmid]} for pmid in (1, 2)]
        lines = model.with_cited_headings(warehouse).predict(texts, threshold=0)
        one, other = ({h["ui"]: h["score"] for h in line["headings"]} for line in lines)
        return one[OF_CITED] - other[OF_CITED]

    warehouse.ingest(path, text_where="pmid >= 10")
    assert gain() > 0.3
    warehouse.ingest(path)
    assert gain() == 0
