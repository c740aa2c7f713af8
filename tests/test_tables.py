import csv
import gzip
import io
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from reading import fault, read, texts, workbook

from citemesh.readers.columns import COLUMN_NAMES
from citemesh.readers.format import ReadOptions
from citemesh.readers.table_files import read_table

HEADER = ["PMID", "Title", "Abstract", "Year", "MeSH terms"]
ROWS = [
    [10070306, "Héart attack", 'Pain, and "more"; much more.', 2001, "Humans; *Asthma/therapy"],
    [22, "Second", "One.\n\nTwo.", 2002, "D900003"],
]


def delimited(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def parquet(columns):
    out = io.BytesIO()
    pq.write_table(pa.table(columns), out)
    return out.getvalue()


CLEAN = delimited([HEADER, *ROWS])
SAVED = {
    "bom.tsv": lambda: "\ufeff" + delimited([HEADER, *ROWS], delimiter="\t"),
    "semicolons.txt": lambda: "sep=;\n" + delimited([HEADER, *ROWS], delimiter=";"),
    "old-mac.csv": lambda: CLEAN.replace("\r\n", "\r"),
    "packed": lambda: gzip.compress(CLEAN.encode()),
    "title.csv": lambda: "Title,My export\n\n" + CLEAN + ",,,,\n  \n",
    "totals.csv": lambda: delimited([HEADER, ["-", "", "", "(yyyy)"], *ROWS, ["Total", "", "", 9]]),
    "joined.csv": lambda: delimited([HEADER, ROWS[0], HEADER, ROWS[1]]),
    "reversed.csv": lambda: delimited(row[::-1] for row in [HEADER, *ROWS]),
    "names.csv": lambda: delimited([["pubmed_id", "TI ", "abstractText", "PY", "MESH"], *ROWS]),
    "numbers.csv": lambda: CLEAN.replace("10070306", "1.0070306E+07").replace("22,", "22.0,"),
    "dates.csv": lambda: CLEAN.replace("2001", "36925").replace("2002", "14/03/2002"),
    "accents.csv": lambda: CLEAN.replace("é", "e\u0301").replace(" attack", "\xa0attack\0"),
    "book.xlsx": lambda: workbook(Notes=[["Read me"]], Data=[["Export"], [], HEADER, *ROWS]),
    "table.parquet": lambda: parquet(dict(zip(HEADER, zip(*ROWS, strict=True), strict=True))),
}


def test_a_row_becomes_a_record(write):
    first, second = read(write("a.csv", CLEAN))
    assert (first["pmid"], first["year"]) == (10070306, 2001)
    assert [(h["name"], h["is_major"]) for h in first["headings"]] == [
        ("Humans", False),
        ("Asthma", True),
    ]
    assert texts(first) == ["Héart attack", 'Pain, and "more"; much more.']
    assert texts(second) == ["Second", "One.", "Two."]


@pytest.mark.parametrize("name", SAVED)
def test_however_it_was_saved_the_records_are_the_same(write, name):
    assert read(write(name, SAVED[name]())) == read(write("clean.csv", CLEAN))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN[: CLEAN.index("much")], "row 2 has a quotation mark"),
        (CLEAN[: CLEAN.index("attack")], "stops in the middle of row 2"),
        ("title,abstract\nOne,Text, with a comma\n", "row 2 has 3 cells"),
        ("name,body\nOne,Text\n", "found: name, body"),
        ("title,Title\nOne,Other\n", "two columns"),
        ("title,Inhalt\nOne," + "word " * 80 + "\n", '--column "abstract=Inhalt"'),
        (CLEAN.encode() + b"\x81", "UTF-8"),
        ("<!DOCTYPE html>\n<html><body>Sign in, please", "web page"),
        (workbook(A=[HEADER, *ROWS], B=[HEADER, *ROWS]), "sheets A, B"),
        (workbook(A=[HEADER, *ROWS])[:-100], "cut short"),
        (parquet({"title": ["One"]})[:-20], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 35 else "",
)
def test_what_is_broken_or_ambiguous_is_named(write, content, cause):
    assert cause in fault(write("a.csv", content))


def test_columns_and_sheet_can_be_chosen(write):
    sheet = [["No.", "Name", "Aims", "Methods", "Abstract"], [7, "T", "A", "M", "No"]]
    path = write("a.xlsx", workbook(Other=[HEADER, *ROWS], Grants=sheet))
    chosen = {"id": ["no."], "title": ["Name"], "abstract": ["aims", "Methods"]}
    (record,) = read(path, sheet="grants", columns=chosen)
    assert (record["own_id"], texts(record)) == ("7", ["T", "A", "M"])
    assert "Other, Grants" in fault(path, sheet="Third")
    assert "No., Name" in fault(path, sheet="Grants", columns={"title": ["Nom"]})
    assert "no field 'aims'" in fault(path, sheet="Grants", columns={"aims": ["Aims"]})


def test_two_sheets_may_use_the_same_ids(warehouse, write, rows):
    path = write("a.xlsx", workbook(**{name: [["id", "title"], [1, name]] for name in "AB"}))
    for name in "AB":
        warehouse.ingest(path, ReadOptions(sheet=name))
    assert rows("select title from documents order by 1") == [("A",), ("B",)]


def test_tab_separated_text_may_leave_its_quotes_alone(write):
    (record,) = read(write("a.tsv", 'title\tabstract\n"Silent" asthma\tIs 5" long\n'))
    assert texts(record) == ['"Silent" asthma', 'Is 5" long']


@pytest.mark.parametrize(
    "cell", ["D900003; D900007", "D900003,D900007", "['D900003', 'D900007']", "D900003|D900007:Man"]
)
def test_lists_in_a_cell(write, cell):
    (record,) = read(write("a.csv", delimited([["title", "pmid", "mesh"], ["T", "NA", cell]])))
    assert [heading["descriptor_ui"] for heading in record["headings"]] == ["D900003", "D900007"]
    assert record["pmid"] is None


def test_parquet_lists(write):
    columns = {"title": ["T"], "mesh": [["Lung", "Rats"]], "references": [[4, 5]]}
    columns |= {"date": pa.array([10**18 + 1], pa.timestamp("ns")), "journal": [{"name": "J"}]}
    (record,) = read(write("a", parquet(columns)))
    assert (record["year"], record["journal"]) == (2001, "J")
    assert [heading["name"] for heading in record["headings"]] == ["Lung", "Rats"]
    assert [reference["pmid"] for reference in record["reference_list"]] == [4, 5]


def test_raw_rows_line_up_with_the_records(write):
    cells = [["Export"], ["Note", "Title"], ["a", "One"], [], ["no title"], [2.5, "Three"]]
    path = write("a.xlsx", workbook(Data=cells))
    table = read_table(path, ReadOptions())
    assert (table.header, table.header_row, table.sheet) == (["Note", "Title"], 2, "Data")
    assert list(table.rows) == [(3, ["a", "One"]), (5, ["no title", ""]), (6, [2.5, "Three"])]
    assert [texts(record) for record in read(path)] == [["One"], [], ["Three"]]
    assert read_table(write("a.jsonl", '{"title": "T"}\n'), ReadOptions()) is None


def test_the_manual_lists_every_column_name():
    manual = (Path(__file__).parents[1] / "docs" / "reference" / "formats.md").read_text("utf-8")
    assert [f for f, names in COLUMN_NAMES.items() if f"| `{f}` | {names} |" not in manual] == []
