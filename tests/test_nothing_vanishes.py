"""Rows, text and labels that a reader could lose without a word."""

import bz2
import gzip
import json
import lzma

import openpyxl
import pytest
import xlsxwriter
from corpus import json_lines
from openpyxl.styles import PatternFill
from reading import fault, read, texts, workbook

from citemesh.readers import limits, tables

LONG = " ".join(["word"] * 80)
URI = "http://example.org/voc/P1"


@pytest.mark.parametrize(
    ("label", "ui", "name", "qualifiers"),
    [
        (URI, URI, None, []),
        (f"<{URI}>\tGout", URI, "Gout", []),
        (f"Gout ({URI})", URI, "Gout", []),
        ({"uri": URI, "label": "Gout"}, URI, "Gout", []),
        ({"id": 7, "uri": URI}, URI, None, []),
        ("http://example.org/D900003", "http://example.org/D900003", None, []),
        ("https://example.org/Gout_(disease)", "https://example.org/Gout_(disease)", None, []),
        ("urn:x:a/b", "urn:x:a/b", None, []),
        ("http://id.nlm.nih.gov/mesh/2024/D900003", "D900003", None, []),
        ("https://meshb.nlm.nih.gov/record/ui?ui=D900003", "D900003", None, []),
        ("HIV/AIDS", None, "HIV/AIDS", []),
        ("PET/CT", None, "PET/CT", []),
        ("Input/output", None, "Input/output", []),
        ("Asthma/Prevention & Control", None, "Asthma", ["Prevention & Control"]),
        ("Asthma/dt", None, "Asthma", ["dt"]),
        ("Asthma/", None, "Asthma", []),
    ],
)
def test_a_label_stays_whole(write, label, ui, name, qualifiers):
    (record,) = read(write("a.jsonl", json.dumps({"title": "T", "mesh": [label]})))
    (heading,) = record["headings"]
    assert (heading["descriptor_ui"], heading["name"]) == (ui, name)
    assert [qualifier["name"] for qualifier in heading["qualifiers"]] == qualifiers


def test_uris_reach_the_warehouse(load, rows):
    load(f'title,mesh\nOne,"<{URI}> <{URI}0>"\n')
    assert rows("select descriptor_ui from headings order by 1") == [(URI,), (f"{URI}0",)]


@pytest.mark.parametrize(
    "cells",
    [
        [['"Open', "One"], ["Two", "More"], ['Is 5"', "Last"]],
        [['"Open', "One"], ["Two", 'Is 5"']],
        [['"Open', "One"], ['"Again', "Two"], ["Three", "Last"]],
        [["One", '"Open'], ["Two", "Last"]],
        [['"Open', 'Is 5"'], ["Two", '"Last']],
        [['"Open', "One"], ["Two"], ['Is 5"', "Last"]],
    ],
)
def test_a_quote_in_tab_separated_text_swallows_nothing(write, cells):
    content = "".join("\t".join(row) + "\n" for row in [["title", "abstract"], *cells])
    assert [*map(texts, read(write("a.tsv", content)))] == cells


def test_tab_separated_text_may_still_be_quoted(write):
    content = 'title\tabstract\tyear\nOne\t"A\tb\n\nc ""d"""\t2001\n'
    assert [*map(texts, read(write("a.tsv", content)))] == [["One", "A b", 'c "d"']]
    assert "quotation mark" in fault(write("cut.tsv", content[:-12]))


def test_an_empty_column_hides_no_filled_one(write):
    content = "title,abstract,summary,year,date\nOne,,Short,NA,2001-02-03\nTwo,Own,Other,2002,\n"
    assert [(texts(r), r["year"]) for r in read(write("a.csv", content))] == [
        (["One", "Short"], 2001),
        (["Two", "Own"], 2002),
    ]
    (record,) = read(write("a.json", '{"title": "One", "abstract": null, "summary": "Short"}'))
    assert texts(record) == ["One", "Short"]


def test_pm_is_a_pmid_only_in_web_of_science(write):
    assert read(write("a.csv", "Title,PM\nSmog,25\n"))[0]["pmid"] is None
    assert read(write("b.csv", "TI,PM\nSmog,25\n"))[0]["pmid"] == 25


def test_skipped_rows_are_named(write, caplog):
    assert len(read(write("a.csv", "title,year\n-,(yyyy)\nOne,2001\nTotal,1\n"))) == 1
    assert [message.partition("a.csv: ")[2] for message in caplog.messages] == [
        "skipped row 2, taken for units: -, (yyyy)",
        "skipped row 4, taken for totals: Total, 1",
    ]


def test_a_body_is_read(load, rows):
    load(
        json_lines(
            [
                {"pmid": 1, "title": "One", "body": LONG},
                {"pmid": 2, "title": "Two", "abstract": "Short", "body": [{"text": LONG}]},
                {"pmid": 3, "title": "Three", "full_text": "yes"},
            ]
        )
    )
    found = rows("select nullif(abstract, ''), has_body from documents order by pmid")
    assert found == [(LONG, False), ("Short", True), (None, False)]


@pytest.mark.parametrize(
    ("entries", "key"),
    [
        ([{"title": "T", "abstract": "", "aims": LONG}], "aims"),
        ([{"title": "T"}] * 40 + [{"title": "T", "aims": [LONG]}], "aims"),
        ([{"title": "T", "abstract": "A"}, {"title": "T", "aims": LONG}], "aims"),
        ([{"title": "T", "parts": {"aims": LONG}}], "parts.aims"),
    ],
)
def test_long_text_under_an_unknown_key_is_named(write, entries, key):
    assert f'--column "abstract={key}"' in fault(write("a.jsonl", json_lines(entries)))


def test_long_text_beside_abstracts_is_something_else(write):
    assert len(read(write("a.csv", f"title,abstract,funding\nOne,A,{LONG}\nTwo,,{LONG}\n"))) == 2


@pytest.mark.parametrize("cell", ["T1048576", "XFD1048576"])
def test_a_coloured_empty_cell_is_not_part_of_the_table(tmp_path, cell):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"] = "title", "One"
    book.active[cell].fill = PatternFill("solid", "FFFF00")
    book.save(tmp_path / "a.xlsx")
    assert [*map(texts, read(tmp_path / "a.xlsx"))] == [["One"]]


def test_a_formula_needs_a_stored_value_only_where_it_is_read(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["title", "abstract", "length"])
    book.active.append(["One", '=A2&"!"', "=LEN(A2)"])
    book.save(path := tmp_path / "a.xlsx")
    assert "cell B2" in fault(path)
    assert len(read(path, columns={"abstract": [""]})) == 1

    def computed(*value):
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            sheet.write_row("A1", ["title", "abstract"])
            sheet.write("A2", "One")
            sheet.write_formula("B2", '=A2&"!"', None, *value)
        return path

    assert "cell B2" in fault(computed())
    assert texts(read(computed("One!"))[0]) == ["One", "One!"]


def test_a_workbook_of_predictions_needs_no_sheet(trained, write, cli, tmp_path):
    records = trained.test_records[:2]
    articles = [["title", "abstract"], *([r["title"], r["abstract"]] for r in records)]
    path = write("a.xlsx", workbook(Old=[["title"], ["Other"]], New=articles))
    out = tmp_path / "out.xlsx"
    assert cli("predict", path, "--sheet", "New", "-o", out, *trained.options).status == 0
    assert read(out) == read(path, sheet="New")


def test_medline_output_without_pmids_is_read_back(trained, write, cli, tmp_path):
    entries = [{key: r[key] for key in ("title", "abstract")} for r in trained.test_records[:2]]
    path, out = write("a.jsonl", json_lines(entries)), tmp_path / "out.nbib"
    assert cli("predict", path, "-o", out, *trained.options).status == 0
    assert [(r["pmid"], texts(r)) for r in read(out)] == [(None, texts(r)) for r in read(path)]


@pytest.mark.parametrize("compress", [gzip.compress, lzma.compress, bz2.compress])
def test_too_much_expansion_is_refused_before_any_row_is_parsed(write, monkeypatch, compress):
    monkeypatch.setattr(limits, "EXPANSION_ALLOWANCE_BYTES", 1 << 20)
    monkeypatch.setattr(tables, "build_record", lambda *_: pytest.fail("a row was parsed"))
    assert "200 times" in fault(write("a.csv", compress(b"title,year\n" + b"a,1\n" * 300_000)))
