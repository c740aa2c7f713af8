import datetime
import json
import shutil
import zipfile

import lxml.html
import openpyxl
import polars as pl
import pytest
import xlsxwriter
from corpus import article, article_set, json_lines
from openpyxl.styles import Font
from openpyxl.worksheet.table import Table

ASTHMA, DIABETES = "Asthma and wheeze in women", "Diabetes and glucose in rats"


@pytest.fixture
def predict(trained, cli):
    def run(*arguments):
        outcome = cli("predict", *arguments, *trained.options)
        assert outcome.status == 0, outcome.err
        return outcome.out

    return run


def as_sets(cells):
    return [cell and set(cell.split("; ")) for cell in cells]


def test_a_workbook_comes_back_whole_with_headings_and_reasons(predict):
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    rows = [
        ["Acquisitions"],
        [],
        ["Shelf", "Title", "Bought"],
        ["007", DIABETES, datetime.datetime(2020, 1, 2)],
        [],
        ["008", ASTHMA, "=A4+1"],
    ]
    for row in rows:
        sheet.append(row)
    sheet["A1"].font = Font(bold=True)
    sheet.add_table(Table(displayName="Stock", ref="A3:C6"))
    workbook.create_sheet("Notes").append(["Mine"])
    workbook.save("mine.xlsx")
    predict("mine.xlsx", "--output", "indexed.xlsx")

    articles, notes, reasons = openpyxl.load_workbook("indexed.xlsx")
    returned = list(articles.values)
    assert [[cell for cell in row[:3] if cell] for row in returned] == rows
    assert as_sets(row[3] for row in returned[3:]) == [
        {"Diabetes Mellitus", "Rats"},
        None,
        {"Asthma", "Humans"},
    ]
    assert articles["A1"].font.bold and notes["A1"].value == "Mine"
    table = articles.tables["Stock"]
    assert table.column_names == list(returned[2]) and table.ref.endswith(
        f"{'ABCDEF'[len(returned[2]) - 1]}6"
    )
    header, *lines = reasons.values
    asthma = next(dict(zip(header, line, strict=True)) for line in lines if "Asthma" in line)
    assert (asthma["row"], asthma["score"] > 0.5) == (6, True)
    assert asthma["reason"].startswith("Named in the title as “Asthma”")
    assert asthma["MeSH link"].endswith("ui=D900003")


def test_text_stays_text_in_a_workbook(predict, write):
    write("mine.csv", f"Note;Title;Year\n=1+1;={ASTHMA}\x07;1999\n007;;\n")
    predict("mine.csv", "--output", "indexed.xlsx")
    workbook = openpyxl.load_workbook("indexed.xlsx")
    assert [row[:3] for row in workbook.active.values][1:] == [
        ("=1+1", f"={ASTHMA} ", 1999),
        ("007", None, None),
    ]
    assert "f" not in {cell.data_type for sheet in workbook for row in sheet for cell in row}


def test_other_inputs_get_a_sheet_of_their_own(predict):
    predict("--where", "pmid in (301, 302)", "--output", "indexed.xlsx")
    header, *rows = openpyxl.load_workbook("indexed.xlsx").active.values
    assert [row[header.index("pmid")] for row in rows] == [301, 302]
    assert all(row[header.index("Suggested headings")] for row in rows)


def test_references_carry_authors_and_keywords(predict, write):
    author = (
        "<Author><LastName>Ode</LastName><ForeName>Ann</ForeName><Initials>A</Initials></Author>"
    )
    authors = f"<AuthorList>{author}</AuthorList>"
    path = write("a.xml", article_set(article(9, ASTHMA, "Airway. " * 20, in_article=authors)))
    ris = predict(path, "--format", "ris").splitlines()
    assert (ris[0], ris[-2]) == ("TY  - JOUR", "ER  - ")
    assert {"AU  - Ode, Ann", "KW  - Asthma", f"TI  - {ASTHMA}", "AN  - 9"} <= set(ris)
    medline = predict(path, "--format", "medline").splitlines()
    assert medline[0] == "PMID- 9" and max(map(len, medline)) <= 80
    assert {"FAU - Ode, Ann", "AU  - Ode A", "OT  - Asthma"} <= set(medline)


def test_bioasq_parquet_and_tsv(predict, write):
    path = write("a", json_lines([{"pmid": 7, "title": ASTHMA}, {"pmid": 5, "title": "?"}]))
    first, second = json.loads(predict(path, "--format", "bioasq"))["documents"]
    assert (first["pmid"], sorted(first["labels"])) == (7, ["D900003", "D900007"])
    assert second == {"pmid": 5, "labels": []}
    predict(path, "--explain", "--output", "out.parquet")
    predict(path, "--explain", "--output", "out.tsv")
    for frame in (pl.read_parquet("out.parquet"), pl.read_csv("out.tsv", separator="\t")):
        assert frame["ui"].to_list() == [*first["labels"], None]
        assert frame["reason"].null_count() == 1


def test_the_evaluation_report(trained, cli, tmp_path):
    line = "evaluate --where 'pmid > 300'"
    scores = json.loads(cli(line, "--format", "json", *trained.options).out)
    assert sum(band["count_gold"] for band in scores["by_frequency"]) == sum(
        heading["count_gold"] for heading in scores["headings"]
    )
    assert cli(line, "--output", "report.html", *trained.options).status == 0
    page = lxml.html.fromstring((tmp_path / "report.html").read_text("utf-8"))
    assert f"{scores['hierarchical_f']:.3f}" in page.get_element_by_id("averages").text_content()
    assert len(page.xpath("//svg")) == 3


def test_a_model_of_one_classifier_per_heading(trained, cli, tmp_path):
    shutil.copy(trained.warehouse.path, tmp_path)
    assert cli("train --where 'pmid <= 300' --heading Aspirin --model few").status == 0
    scores = json.loads(cli("evaluate --where 'pmid > 300' --format json --model few").out)
    assert [heading["name"] for heading in scores["headings"]] == ["Aspirin"]
    assert scores["count_documents"] == 60
    status, _, err = cli("predict --text aspirin --explain --model few")
    assert (status, err.count("\n"), "only the default kind" in err) == (1, 1, True)
    assert cli("predict --text aspirin --threshold 0 --model few --output a.xlsx").status == 0
    assert openpyxl.load_workbook("a.xlsx")["Reasons"]["D2"].value == "Aspirin"


@pytest.mark.parametrize(
    ("name", "record", "keyword"),
    [
        ("ris", "TY  - JOUR\nTI  - {title}\nVL  - 12\nKW  - mine\nER  - \n\n", "KW  - "),
        ("nbib", "PMID- {pmid}\nVI  - 12\nTI  - {title}\nMH  - Lung\n\n", "OT  - "),
    ],
    ids=["ris", "medline"],
)
def test_a_reference_file_comes_back_whole(predict, write, tmp_path, name, record, keyword):
    given = record.format(pmid=1, title=ASTHMA) + record.format(pmid=2, title=DIABETES)
    write(f"mine.{name}", "\ufeff" + given.replace("\n", "\r\n"))
    predict(f"mine.{name}", "--output", f"once.{name}")
    predict(f"once.{name}", "--output", f"twice.{name}")
    once = (tmp_path / f"once.{name}").read_text("utf-8")
    assert [line for line in once.split("\n") if line in given.split("\n")] == given.split("\n")
    first, second = once.strip().split("\n\n")
    assert f"{keyword}Asthma" in first and f"{keyword}Rats" in second
    assert (tmp_path / f"twice.{name}").read_text("utf-8") == once


@pytest.mark.parametrize(
    ("name", "record", "keyword"),
    [
        ("ris", f"TY  - CHAP\nTI  - {ASTHMA}\nVL  - 12\nN1  - mine\n", "KW  - Asthma"),
        ("nbib", f"PMID- 1\nVI  - 12\nTI  - {ASTHMA}\n", "OT  - Asthma"),
    ],
    ids=["ris", "medline"],
)
def test_references_stay_whole_among_other_inputs(predict, write, tmp_path, name, record, keyword):
    write("a.csv", f"title\n{DIABETES}\n{DIABETES} too\n")
    with zipfile.ZipFile("b.zip", "w") as archive:
        archive.writestr(f"b.{name}", record + "ER  - \n" * (name == "ris"))
    predict("a.csv", "b.zip", "a.csv", "--output", f"out.{name}")
    records = (tmp_path / f"out.{name}").read_text("utf-8").strip().split("\n\n")
    assert [DIABETES in text for text in records] == [True, True, False, True, True]
    assert records[2].startswith(record) and keyword in records[2]


def decorated_workbook(name):
    with xlsxwriter.Workbook(name) as workbook:
        sheet, other = workbook.add_worksheet(), workbook.add_worksheet("Numbers")
        other.write_row(0, 0, [1, 3, 2])
        sheet.write_row(0, 0, ["Title", "Trend"])
        sheet.write_formula("A2", f'="{ASTHMA}"', None, ASTHMA)
        sheet.add_sparkline("B2", {"range": "Numbers!A1:C1"})
        sheet.insert_textbox("D2", "Ask Ann")
        sheet.write_blank("T1048576", None, workbook.add_format({"bg_color": "red"}))
        chart = workbook.add_chart({"type": "line"})
        chart.add_series({"values": "=Numbers!A1:C1"})
        other.insert_chart("A3", chart)


@pytest.mark.filterwarnings("ignore:Sparkline")
def test_nothing_of_a_workbook_vanishes(predict):
    decorated_workbook("mine.xlsx")
    predict("mine.xlsx", "--output", "once.xlsx")
    predict("once.xlsx", "--sheet", "Sheet1", "--output", "twice.xlsx")
    with zipfile.ZipFile("mine.xlsx") as given, zipfile.ZipFile("twice.xlsx") as returned:
        assert set(given.namelist()) < set(returned.namelist())
        assert given.read("xl/charts/chart1.xml") == returned.read("xl/charts/chart1.xml")
        assert b"Ask Ann" in returned.read("xl/drawings/drawing1.xml")
        sheet = returned.read("xl/worksheets/sheet1.xml")
    assert all(part in sheet for part in (b"sparkline>", b"<f>", b"T1048576", b"<drawing"))
    workbook = openpyxl.load_workbook("twice.xlsx", data_only=True)
    assert workbook.sheetnames == ["Sheet1", "Numbers", "Reasons", "Reasons1"]
    assert workbook.active["A2"].value == ASTHMA and "Asthma" in workbook.active["C2"].value


def test_a_workbook_with_macros_comes_back_as_values(trained, cli):
    decorated_workbook("plain.xlsx")
    with zipfile.ZipFile("plain.xlsx") as plain, zipfile.ZipFile("mine.xlsm", "w") as macros:
        for name in plain.namelist():
            kind = b"openxmlformats-officedocument.spreadsheetml.sheet.main"
            macros.writestr(
                name, plain.read(name).replace(kind, b"ms-excel.sheet.macroEnabled.main")
            )
    status, _, err = cli("predict mine.xlsm -o out.xlsx", *trained.options)
    assert (status, "cannot be kept whole" in err) == (0, True)
    articles, numbers, _ = openpyxl.load_workbook("out.xlsx")
    assert (articles["A2"].value, [*numbers.values]) == (ASTHMA, [(1, 3, 2)])


def test_characters_that_xml_forbids(predict, write):
    write("a.csv", f"title,note\n{ASTHMA}\ufffe,a\uffffb\n")
    predict("a.csv", "--output", "out.xlsx")
    assert openpyxl.load_workbook("out.xlsx").active["B2"].value == "a b"
