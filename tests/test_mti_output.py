import pytest
from corpus import article, article_set, mesh_xml
from reading import read

OUTPUT = """7|*Asthma|C0000001|9000|MH|RtM via: Asthma|TI|MM
7|Cardiac Attack|C0000002|800|ET|Entry Term Replacement for "Myocardial Infarction";x|AB|MM
7|No Such Heading|C0000003|700|MH|||RC
7|Acetylsalicylic Acid|C0000004|20|MH|||RC
------
7|Humans|C0000005|1000|CT|CT Text Lookup: women||MM
7|lung|C0000006|5|SH|||MM
"""
QUERY = "select doc_id, descriptor_ui, rank from mti_suggestions order by rank"


def test_names_resolve_when_mesh_and_the_article_come_later(load, rows):
    load(OUTPUT)
    assert rows(QUERY) == []
    load(mesh_xml(), article_set(article(7)))
    assert rows(QUERY) == [
        (7, "D900007", 0),
        (7, "D900003", 1),
        (7, "D900002", 2),
        (7, "D900006", 3),
    ]


def test_a_later_file_replaces_an_article_s_suggestions(load, rows):
    load(mesh_xml(), article_set(article(7), article(8)), OUTPUT + "-\r8|Rats|C0000009|5\r")
    load("\ufeff7|Lung|C0000006|12\r\n")
    assert sorted(rows(QUERY)) == [(7, "D900010", 1), (8, "D900008", 1)]


def test_bad_lines_are_rejected_and_the_rest_load(warehouse, write, rows):
    report = warehouse.ingest(write("mti.txt", OUTPUT + "0|Rats|C0000009|5\n7|Rats\n"))
    assert [line.split(": ")[1] for line in report.rejections] == ["line 8", "line 9"]
    assert rows("select count(*) from mti_output") == [(6,)]


@pytest.mark.parametrize(
    "content",
    [
        "1200|Gout, Tophaceous|C0000001|9000|MH\n",
        "```\n1200|Gout, Tophaceous|C0000001|9000|MH\n```\n",
        "Suggestions of 3 May||||\n\n1200|Gout, Tophaceous|C0000001|9000|MH\n",
        '1200,"Gout, Tophaceous",C0000001,9000,MH\n',
        '"1200";"Gout, Tophaceous";"C0000001";"9.000";"MH"\n',
        "1,200\tGout, Tophaceous\tC0000001\t9,000\tMH\n",
    ],
)
def test_output_as_people_save_it(write, content):
    (found,) = read(write("mti.txt", content), "mti_suggestion")
    assert (found["pmid"], found["name"], found["score"]) == (1200, "Gout, Tophaceous", 9000)


def test_prose_that_lists_complement_factors_is_no_output(write):
    assert len(read(write("a.txt", "IgG, IgM, C3, 25-hydroxyvitamin D and gout\n"))) == 1


def test_a_table_of_records_with_the_same_cells_is_no_output(write):
    (record,) = read(write("a.csv", "pmid,title,mesh,year\n7,Gout,D900001,2020\n"))
    assert (record["pmid"], record["year"]) == (7, 2020)
