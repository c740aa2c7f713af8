import shutil

import pytest
from corpus import json_lines, mesh_xml

from citemesh.runtime.errors import QueryError


def test_the_macros_on_a_case_worked_by_hand(load, rows):
    records = [
        {"pmid": 1, "title": "Heart, heart and hearts", "mesh": ["*D900002", "D900001"]},
        {"pmid": 2, "title": "Sweetheart (a+b)", "mesh": ["D900002"], "doi": "10.1000/Two"},
        {"pmid": 3, "title": "Three", "mesh": ["D900003"], "references": [1, 2]},
        {"pmid": 4, "title": "Four", "mesh": ["D900003", "D900010"]},
        {"pmid": 5, "title": "Not indexed", "references": [1]},
    ]
    load(mesh_xml(), json_lines(records))
    assert rows("from subtree('cardiac DISEASES')") == [
        ("D900001", "Heart Diseases", 0),
        ("D900002", "Myocardial Infarction", 1),
    ]
    assert rows("select pmid from documents_under('D900001') order by pmid") == [(1,), (2,)]
    assert rows("select pmid from documents_under('D900001', major_only := true)") == [(1,)]
    with pytest.raises(QueryError, match="no MeSH heading"):
        rows("from documents_under('Hart')")

    uses = "select text_before, found, text_after from word_in_context('{}', width := 3)"
    assert rows(uses.format("heart")) == [("", "Heart", ", h"), ("t, ", "heart", " an")]
    assert len(rows(uses.format("heart*"))) == 3
    assert rows(uses.format("a+b")) == [("t (", "a+b", ")")]

    # Paper 1 has Heart Diseases twice over, and paper 5 has no headings to count.
    assert rows("select * exclude (descriptor_ui) from mesh_profile([1, 1, 5])") == [
        ("Heart Diseases", 1, 1, 0.5, 2),
        ("Myocardial Infarction", 1, 1, 0.5, 2),
    ]
    assert rows("select name, count_documents, lift from citers_profile([1, 2])") == [
        ("Asthma", 1, 2)
    ]
    assert rows("select paper_id('https://doi.org/10.1000/TWO'), paper_id(9)") == [(2, None)]


def test_stored_predictions_stay_apart_from_headings(trained, warehouse, cli, rows):
    shutil.copy(trained.warehouse.path, warehouse.path)
    headings = rows("from headings order by all")
    assert rows("from predictions") == []
    for pmid in (301, 302):
        line = f"predict --where 'pmid = {pmid}' --store trial --limit 1 --explain --model"
        assert "Stored 1 heading" in cli(line, trained.model.path).out
    assert rows("select set_name, doc_id, rank, reason > '' from predictions") == [
        ("trial", 302, 1, True)
    ]
    assert rows("from headings order by all") == headings
    assert (
        "cannot name" in cli("predict --where true --store ../up --model", trained.model.path).err
    )
