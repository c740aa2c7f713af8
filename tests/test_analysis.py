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
    assert rows(uses.format(" heart\xa0")) == rows(uses.format("heart"))
    assert len(rows(uses.format("heart*"))) == len(rows(uses.format("heart* "))) == 3
    assert [len(rows(uses.format(word))) for word in ("and  hearts ", " ", "*")] == [1, 0, 0]
    assert rows(uses.format("a+b")) == [("t (", "a+b", ")")]

    # Paper 5 has no headings to count.
    assert rows("select * exclude (descriptor_ui) from mesh_profile([1, 1, 5])") == [
        ("Heart Diseases", 1, 1, 0.25, 4),
        ("Myocardial Infarction", 1, 1, 0.5, 2),
    ]
    assert rows("select name, lift from mesh_profile([2])") == [("Myocardial Infarction", 2)]
    assert rows("select name from mesh_profile([2], roll_up := true)") == [
        ("Heart Diseases",),
        ("Myocardial Infarction",),
    ]
    for ids in ("[1, 98, 99]", "[99, 98]"):
        with pytest.raises(QueryError, match="not in the warehouse: 98, 99"):
            rows(f"select name from mesh_profile({ids}) limit 1")
    assert rows("select name, count_documents, lift from citers_profile([1, 2])") == [
        ("Asthma", 1, 2)
    ]
    for spelling in [
        *("2", " PMID: 2 ", "pmid2", "https://pubmed.ncbi.nlm.nih.gov/2/?from_term=10.5"),
        *("www.ncbi.nlm.nih.gov/pubmed/2", "doi: 10.1000/two", "https://doi.org/10.1000%2FTWO"),
    ]:
        assert rows(f"select paper_id('{spelling}')") == [(2,)], spelling
    assert rows("select paper_id(9), paper_id('Table 2')") == [(None, None)]
    pmc = "https://pmc.ncbi.nlm.nih.gov/articles/PMC12/"
    assert rows(f"select paper_identifier('{pmc}')") == [("pmc12",)]


def test_stored_predictions_stay_apart_from_headings(trained, warehouse, cli, sql_rows):
    shutil.copy(trained.warehouse.path, warehouse.path)
    headings = sql_rows("from headings order by all")
    assert sql_rows("from predictions") == []
    for pmid in (301, 302):
        line = f"predict --where 'pmid = {pmid}' --store trial --limit 1 --explain --model"
        assert "Stored 1 heading" in cli(line, trained.model.path).out
    assert sql_rows("select set_name, doc_id, rank, reason > '' from predictions") == [
        ("trial", 302, 1, True)
    ]
    assert sql_rows("from headings order by all") == headings
    assert (
        "cannot name" in cli("predict --where true --store ../up --model", trained.model.path).err
    )
