"""Real exports against counts made without the readers, and inputs reduced from bug reports."""

import csv
import io
import json
import re
import tarfile

import openpyxl
from reading import read

import citemesh

TITLES = {"title", "article title", "title primary", "ti", "t1"}
ABSTRACTS = {"abstract", "abstract note", "ab", "n2"}
PMID_HOLDERS = {"pmid", "pubmed id", "medline pmid", "ids.pmid", "c2", "c3", "c5"}
LINKS = {"l2", "ur", "url", "links", "source urls"}
DOI_HOLDERS = {"doi", "do", "l1", "l3", "aid", "lid"}
TAG_AND_VALUE = r"(?m)^(\w{2,4}) *- +(\S.*(?:\n(?![A-Z\d ]{4}-).*)*)"


def entries(name, content):
    """Each record as pairs of a name and a value."""
    if name.endswith(".xlsx"):
        rows = list(openpyxl.load_workbook(io.BytesIO(content)).active.values)
    elif name.endswith(".ris"):
        text = content.decode("utf-8-sig").replace("\r", "")
        records = re.split(r"(?m)^(?=TY  -|PMID-)", text)[1:]
        return [re.findall(TAG_AND_VALUE, record) for record in records]
    else:
        delimiter = "\t" if name.endswith(".tsv") else ";" if name == "excel.csv" else ","
        lines = io.StringIO(content.decode("utf-8-sig"), newline="")
        quoting = csv.QUOTE_NONE if name == "refworks.tsv" else csv.QUOTE_MINIMAL
        rows = list(csv.reader(lines, delimiter=delimiter, quoting=quoting))
    header, *rows = (row for row in rows if sum(map(bool, row)) > 2)
    return [[(k, str(v)) for k, v in zip(header, row, strict=False) if v] for row in rows]


def held(pairs):
    def under(names):
        return [value.strip() for key, value in pairs if key.lower() in names and value.strip()]

    def first(pattern, names):
        return next((m[1] for value in under(names) if (m := re.search(pattern, value))), None)

    pmid = first(r"(?:^|PUBMED |gov/)(\d{5,})\b", PMID_HOLDERS) or first(
        r"(?:/pubmed|pubmed.ncbi.nlm.nih.gov|/MED)/(\d+)", LINKS
    )
    doi = first(r"(?:^|doi.org/)(10\.\d+/\S+)", DOI_HOLDERS)
    # Markup and notices are meant to go, so an abstract is known by its opening.
    title, abstract = (letters("".join(under(names)[:1])) for names in (TITLES, ABSTRACTS))
    return title, abstract[:60], doi and doi.lower(), pmid and int(pmid)


def found(record):
    def part(name):
        sections = (section for section in record["sections"] if section["part"] == name)
        return letters(" ".join(f"{s['heading'] or ''} {s['paragraphs']}" for s in sections))

    return part("title"), part("abstract")[:60], record["doi"], record["pmid"]


def letters(text):
    return re.sub(r"</?(?:i|su[bp])>|&amp;|\\u\w{4}|[^A-Za-z]", "", text)


def test_real_exports_give_all_that_they_hold(shared_data, write):
    totals = []
    with tarfile.open(shared_data / "formats" / "exports.tar.xz") as archive:
        files = {
            m.name.split("/")[-1]: archive.extractfile(m).read() for m in archive if m.isfile()
        }
    for name, content in files.items():
        expected = [*map(held, entries(name, content))]
        assert [*map(found, read(write(name, content)))] == expected, name
        totals += expected
    counts = [sum(map(bool, column)) for column in zip(*totals, strict=True)]
    assert (len(files), counts) == (43, [980, 888, 933, 650])


def test_inputs_from_bug_reports(shared_data, tmp_path):
    cases = sorted((shared_data.parent / "inputs").glob("*/expect.json"))
    answers, expected = {}, {}
    for path in cases:
        name, case = path.parent.name, json.loads(path.read_text("utf-8"))
        warehouse = citemesh.open_warehouse(tmp_path / f"{name}.duckdb")
        warehouse.ingest([path.parent / file for file in case["ingest"]])
        answers[name] = [*map(list, warehouse.sql(case["sql"]).rows())]
        expected[name] = case["rows"]
    assert cases
    assert answers == expected
