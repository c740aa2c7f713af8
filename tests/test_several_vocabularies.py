"""Which vocabulary a label belongs to, and what the warehouse's views then show."""

import polars as pl
import pytest
from corpus import VOCABULARY, json_lines, labelled_records, mesh_xml

from citemesh.runtime.errors import InputError
from citemesh.store import warehouse_file
from citemesh.web import work
from citemesh.writers.links import concept_link

ONTOLOGY = """format-version: 1.2
ontology: xo

[Term]
id: XO:1
name: Breathing trouble

[Term]
id: XO:2
name: Asthma
is_a: XO:1
"""
LABELS = "select doc_id, vocabulary, concept_id from document_labels order by all"


def article(pmid, *labels):
    return {"pmid": pmid, "title": f"Article number {pmid}", "mesh": [*labels]}


@pytest.mark.parametrize("vocabularies_first", [True, False])
def test_a_document_has_labels_from_each_vocabulary_in_any_order_of_loading(
    warehouse, load, rows, vocabularies_first
):
    older = json_lines([article(1, "D900002", "XO:1"), article(2, "D900001")])
    newer = json_lines([article(1, "http://purl.obolibrary.org/obo/XO_2", "http://a.example/7")])
    load(
        *([mesh_xml(), ONTOLOGY, older, newer] if vocabularies_first else [older, newer, ONTOLOGY])
    )
    assert rows(LABELS) == [
        (1, "MeSH", "D900002"),
        (1, "XO", "XO:2"),
        (1, "own", "http://a.example/7"),
        (2, "MeSH", "D900001"),
    ]
    assert rows("select doc_id, descriptor_ui from headings order by all") == [
        (1, "D900002"),
        (2, "D900001"),
    ]
    with warehouse_file.reading(warehouse.path) as database:
        database.set_variable("vocabulary", "XO")
        assert database.rows("select doc_id, descriptor_ui from headings") == [(1, "XO:2")]
        assert database.value("select count(*) from descriptors") == 2


def test_names_that_no_vocabulary_has_are_one_of_their_own(load, rows):
    themes = [article(n, "Theme Alpha" if n % 2 else "theme alpha") for n in range(1, 21)]
    load(mesh_xml(), json_lines([*themes, article(21, "Heart Diseases")]))
    assert rows("select descriptor_ui, name from descriptors order by all") == [
        ("Heart Diseases", "Heart Diseases"),
        ("Theme Alpha", "Theme Alpha"),
    ]
    load(
        json_lines([article(22, "THEME ALPHA")]), json_lines([article(23, "Heart Attack", "Oops")])
    )
    assert rows(LABELS)[-2:] == [(22, "own", "THEME ALPHA"), (23, "MeSH", "D900002")]
    assert rows("select name from unresolved_headings") == [("Oops",)]


def test_a_vocabulary_is_known_by_its_concepts_and_not_by_its_file(warehouse, write, rows):
    def table(*numbers, label="bird"):
        return "".join(f"<http://a.example/{n}>\t{label} {n}\n" for n in numbers)

    warehouse.ingest(write("one/subjects.tsv", table(1, 2, 3)))
    warehouse.ingest(write("other/subjects.tsv", table(7, 8)))
    report = warehouse.ingest(write("renamed.tsv", table(1, 2, label="owl")))
    assert report.vocabularies == ["subjects"]
    assert rows("select vocabulary, name from vocabulary_concepts order by all") == [
        ("subjects", "owl 1"),
        ("subjects", "owl 2"),
        ("subjects-2", "bird 7"),
        ("subjects-2", "bird 8"),
    ]


TOPICS = {ui: f"http://t.example/{ui[-2:]}" for ui, *_ in VOCABULARY}
SKOS = (
    "@prefix s: <http://www.w3.org/2004/02/skos/core#> .\n"
    + "".join(f'<{TOPICS[ui]}> a s:Concept ; s:prefLabel "{n}" .\n' for ui, n, *_ in VOCABULARY)
    + f"<{TOPICS['D900001']}> s:narrower <{TOPICS['D900002']}> ;"
    + f" s:broader <{TOPICS['D900002']}> .\n"
    + f'<{TOPICS["D900003"]}> s:notation "616.2" .\n'
    + "<http://t.example/old> a s:Concept ; <http://www.w3.org/2002/07/owl#deprecated> true ;"
    + f" <http://purl.org/dc/terms/isReplacedBy> <{TOPICS['D900003']}> .\n"
)


def short_texts(records):
    uris = TOPICS | {"D900003": "http://t.example/old"}
    return "".join(
        f"{record['abstract'][:250]}\t{' '.join(f'<{uris[ui]}>' for ui in record['mesh'])}\n"
        for record in records
    )


def test_a_model_of_another_vocabulary_beside_mesh(warehouse, write, load):
    records = labelled_records(150)
    load(mesh_xml(), json_lines(records[:20]), short_texts(records[20:130]))
    warehouse.ingest(write("topics.ttl", SKOS))
    with pytest.raises(InputError, match=r"--vocabulary topics \(110 documents\) or MeSH \(20"):
        warehouse.train()
    model = warehouse.train("text_key % 5 != 0", fast=True, vocabulary="Topics.ttl")
    assert model.card["trained_on"]["vocabulary"] == model.vocabulary().name == "topics"

    def suggested(text, **choices):
        return {h["name"]: h["ui"] for h in model.predict(text, **choices)[0]["headings"]}

    assert suggested("asthma, wheeze and inhaler in patients")["Asthma"] == TOPICS["D900003"]
    infarction = "myocardial infarction, troponin and chest pain in patients"
    assert "Myocardial Infarction" in suggested(infarction, explain=True)
    assert "Myocardial Infarction" not in suggested(infarction, exclude_subtrees="heart diseases")

    nearest = warehouse.similar(text="asthma and wheeze", where="pmid is null").documents
    assert "://" not in str(nearest["headings"].list.eval(pl.element().struct["name"]).to_list())

    [[[hit]]] = work.suggest({"topics": model}, [(["asthma and wheeze"], 1, 0.0)], "topics")
    assert (hit["uri"], hit["notation"]) == (TOPICS["D900003"], "616.2")

    stored = model.evaluate(warehouse, "text_key % 5 = 0")
    assert set(stored.gold["descriptor_ui"]) <= set(TOPICS.values())
    assert stored.metrics.overall["micro_f"] > 0.7
    assert stored.hierarchical["hierarchical_f"] > 0.7
    unseen = model.evaluate(write("test.tsv", short_texts(records[130:])))
    assert unseen.metrics.overall["micro_f"] > 0.7


def test_a_corpus_in_another_language_is_refused(warehouse, load):
    load("".join(f"Die Eulen und der Wald, Teil {n}\t<http://t.example/1>\n" for n in range(20)))
    with pytest.raises(InputError, match="not in English"):
        warehouse.train()


@pytest.mark.parametrize(
    ("concept_id", "link"),
    [
        ("D001249", "https://meshb.nlm.nih.gov/record/ui?ui=D001249"),
        ("http://a.example/ö#1", "http://a.example/%C3%B6#1"),
        ("HP:0001250", "http://purl.obolibrary.org/obo/HP_0001250"),
        ("javascript://alert(1)", None),
        ("Theme Alpha", None),
    ],
)
def test_links(concept_id, link):
    assert concept_link(concept_id) == link
