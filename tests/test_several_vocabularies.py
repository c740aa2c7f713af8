"""Which vocabulary a label belongs to, and what the warehouse's views then show."""

import pytest
from corpus import json_lines, mesh_xml

from citemesh.store import warehouse_file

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
