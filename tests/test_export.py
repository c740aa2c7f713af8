"""Catalogue formats, and workbooks that were corrected by hand."""

import csv
import json
import zipfile
from pathlib import Path

import openpyxl
import pymarc
import pytest
from corpus import json_lines, mesh_xml
from test_catalogue_formats import field, marcxml
from test_reviews import AIDS, ARTICLES, ASTHMA, INFARCTION, QUALIFIER

from citemesh.api.reviews import open_reviews
from citemesh.vocabulary.search import Thesaurus

MESH = "http://id.nlm.nih.gov/mesh/"
PERU, REVIEW, SLASHED = "D900020", "D900021", "D900022"


@pytest.fixture(scope="module")
def reviews(tmp_path_factory, trained):
    folder = tmp_path_factory.mktemp("export")
    (folder / "a.xml").write_text(mesh_xml().replace("<TreeNumberList>", QUALIFIER))
    paths = [folder / "a.xml"]
    for kind, entry in [(4, (PERU, "Peru", "Z01.1")), (2, (REVIEW, "Review", "V02.9")),
                        (1, (SLASHED, "HIV/AIDS Care", "N01.1")),
                        (1, ("D900098", "Asthma Drug Therapy", "N01.2"))]:  # fmt: skip
        paths.append(folder / f"{entry[0]}.xml")
        paths[-1].write_text(mesh_xml([(*entry, [])]).replace('Class="1"', f'Class="{kind}"'))
    type(trained.warehouse)(folder / "citemesh.duckdb").ingest(paths)
    return open_reviews(folder / "citemesh.duckdb")


@pytest.fixture
def run(cli, reviews, trained):
    options = ("--warehouse", reviews.warehouse_path, "--model", trained.model.path)
    return lambda line: cli(line, *options)


@pytest.fixture
def reviewed(reviews, trained):
    def review(path):
        batch = reviews.create_batch(path, trained.model)["id"]
        reviews.index_batch(batch, trained.model)
        changes = [
            {"ui": ASTHMA, "major": True, "qualifiers": ["Q000188"]},
            {"ui": AIDS, "major": False},
            *({"ui": ui} for ui in (PERU, REVIEW)),
        ]
        reviews.decide(batch, 1, 1, changes, done=True)
        path.unlink()
        return batch

    return review


def catalogued(number):
    record = pymarc.Record()
    record.add_field(
        pymarc.Field("001", data=number),
        field("100", "1 ", "aMüller, Anna"),
        field("245", "10", f"a{ARTICLES[0]['title']}"),
        field("520", "3 ", f"a{ARTICLES[0]['abstract']}"),
        field("650", " 2", "aAcquired immunodeficiency syndrome."),
        field("999", "  ", "aShelf 7"),
        field("852", "  ", "aOut of order"),
    )
    return record


def read_marc(name):
    if name.endswith(".xml"):
        return pymarc.parse_xml_to_array(name, strict=True)
    return [*pymarc.MARCReader(Path(name).read_bytes())]


def lines(record, *tags):
    return [str(found) for found in record.get_fields(*tags)]


@pytest.mark.parametrize(("given", "name"), [("mrc", "out.xml"), ("zip", "out.mrc")])
def test_marc_comes_back_whole_with_subject_fields(run, reviewed, write, given, name):
    first, second = catalogued("b1"), catalogued("b2")
    path = write(f"in.{given}", first.as_marc() + second.as_marc())
    if given == "zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("a.xml", marcxml(first))
            archive.writestr("b.mrc", second.as_marc())
    assert run(f"export {reviewed(path)} -o {name}").status == 0
    done, untouched = read_marc(name)
    assert lines(done) == [
        *lines(first)[:5],
        f"=650  12$aAsthma$xdrug therapy$0{MESH}{ASTHMA}Q000188",
        f"=651  \\2$aPeru$0{MESH}{PERU}",
        f"=655  \\2$aReview$0{MESH}{REVIEW}",
        *lines(first)[5:],
    ]
    assert lines(untouched) == lines(second)


def test_sentences_that_stand_in_for_an_abstract_reach_no_catalogue(run, write):
    body = "".join(f"The airway of patient {number} had a wheeze. " for number in range(300))
    write("thesis.txt", f"Wheeze in winter\n\nIntroduction\n\n{body}")
    assert run("predict thesis.txt -o out.mrc").status == 0
    (record,) = read_marc("out.mrc")
    assert record.get_fields("650") and not record.get_fields("520")
    assert "AB  -" not in run("predict thesis.txt --format ris").out


def test_predicted_marc_says_that_nobody_has_reviewed_it(run, write, load, rows):
    article = ARTICLES[0] | {"doi": "10.1/a", "year": 2020, "authors": ["Curie, Marie", "Roe J"]}
    article["abstract"] += " Wheezéwheezé." * 1000
    write("in.jsonl", json_lines([article]))
    assert run("predict in.jsonl -o out.mrc").status == 0
    (record,) = read_marc("out.mrc")
    assert len(record["008"].data) == 40
    assert lines(record, "100", "700") == ["=100  1\\$aCurie, Marie", "=700  1\\$aRoe, J"]
    assert " ".join(found["a"] for found in record.get_fields("520")) == article["abstract"]
    subjects = record.get_fields("650")
    assert "Asthma" in [found["a"] for found in subjects]
    assert {f["8"] for f in subjects} == {f["8"] for f in record.get_fields("883")}
    load(Path("out.mrc").read_bytes())
    assert rows("select doi, year, (select count(*) from given_headings) from documents") == [
        ("10.1/a", 2020, 0)
    ]


def test_a_record_too_long_for_marc_is_refused(run, write):
    write("in.jsonl", json_lines([{"id": "long", "title": "Asthma " * 2000}]))
    assert "record long is longer than MARC 21 allows" in run("predict in.jsonl -o out.mrc").err
    assert not Path("out.mrc").exists()


def test_another_vocabulary_is_named_in_the_field(reviews, reviewed, write, monkeypatch):
    batch = reviewed(write("in.jsonl", json_lines(ARTICLES)))
    other = Thesaurus("YSO", reviews.vocabulary().concepts)
    monkeypatch.setattr(reviews, "_vocabulary_of", lambda _: other)
    reviews.export(batch, "marcxml", "out.xml")
    assert f"=650  17$aAsthma$2yso$0{MESH}{ASTHMA}" in lines(read_marc("out.xml")[0], "650")


def dspace_rows():
    with Path("out.csv").open(encoding="utf-8", newline="") as file:
        return [*csv.DictReader(file)]


def test_a_dspace_export_keeps_its_items_and_their_subjects(run, reviewed, write):
    given = "id,collection,dc.title[en_US],dc.subject.mesh[en_US]\nu-1,1/2,Asthma,Peru||Gout\n"
    run(f"export {reviewed(write('in.csv', given))} --format dspace -o out.csv")
    subjects = "Peru||Gout||Asthma/drug therapy||Acquired Immunodeficiency Syndrome||Review"
    assert dspace_rows() == [
        {"id": "u-1", "collection": "1/2", "dc.title[en_US]": "Asthma"}
        | {"dc.subject.mesh[en_US]": subjects}
    ]


def test_other_records_become_new_dspace_items(run, write):
    write("in.jsonl", json_lines([ARTICLES[0] | {"title": "=Asthma || wheeze", "pmid": 7}]))
    assert "`collection`" in run("predict in.jsonl --format dspace -o out.csv").err
    (row,) = dspace_rows()
    assert (row["id"], row["dc.identifier.other"]) == ("+", "a||PMID:7")
    assert row["dc.title"] == " =Asthma | | wheeze"
    assert "Asthma" in row["dc.subject.mesh"].split("||")


@pytest.fixture
def corrected(run, write):
    write("in.csv", "title,abstract\n" + "".join(f'{a["title"]},"{a["abstract"]}"\n' for a in ARTICLES[:2]))  # fmt: skip # noqa: E501
    assert run("predict in.csv -o book.xlsx").status == 0

    def correct(text):
        book = openpyxl.load_workbook("book.xlsx")
        assert book.active["C1"].value == "Suggested headings"
        book.active["C2"] = text
        book.save("book.xlsx")

    return correct


def exported(outcome):
    assert outcome.status == 0, outcome.err
    return [json.loads(line)["headings"] for line in outcome.out.splitlines()]


def test_a_corrected_workbook_is_exported(run, corrected):
    corrected(f" *asthma / Drug Therapy;\nheart  attack; hiv/aids care|{PERU};; Asthma ")
    first, second = exported(run("export book.xlsx --format jsonl"))
    assert [heading["ui"] for heading in first] == [ASTHMA, INFARCTION, SLASHED, PERU]
    assert (first[0]["major"], first[0]["qualifiers"][0]["ui"]) == (True, "Q000188")
    assert INFARCTION in [heading["ui"] for heading in second]
    for name in ("out.mrc", "out.html", "out.ris", "out.xlsx", "out.csv", "out.txt"):
        assert "1 of 2" in run(f"export book.xlsx -o {name}").err
    assert "would overwrite" in run("export book.xlsx -o book.xlsx").err
    corrected(None)
    assert exported(run("export book.xlsx --format jsonl"))[0] == []
    for text, message in (("Lung; Asthama", "write 'Asthma'"), ("Lung/ethics", "no qualifier")):
        corrected(text)
        outcome = run("export book.xlsx -o bad.mrc")
        assert outcome.status and "cell C2 of the sheet 'Articles'" in outcome.err
        assert message in outcome.err and not Path("bad.mrc").exists()


def test_a_star_alone_is_a_correction(run, corrected):
    corrected(f"*{openpyxl.load_workbook('book.xlsx').active['C2'].value}")
    assert "corrected headings (cell C2)" in run("predict book.xlsx -o out.ris").err


def test_stars_qualifiers_and_types_reach_every_format(reviews, reviewed, write):
    batch = reviewed(write("in.jsonl", json_lines(ARTICLES)))
    for name in ("table", "csv", "jsonl", "html", "ris", "medline"):
        reviews.export(batch, name, "out")
        content = Path("out").read_text("utf-8")
        assert "drug therapy" in content and "Review" in content, name
        assert "*Asthma" in content or "true" in content, name
    reviews.export(batch, "xlsx", "book.xlsx")
    (note,) = reviews.export_workbook("book.xlsx", "marc", "again.mrc")
    assert note.endswith("0 of 3")
    reviews.export(batch, "marc", "out.mrc")
    first, again = (
        lines(read_marc(name)[0], "651", "655", "650") for name in ("out.mrc", "again.mrc")
    )
    assert first[0] == again[0] and first[2:] == again[2:] and len(first) == 4


def test_indexing_a_corrected_workbook_loses_nothing(run, corrected, reviews, trained):
    assert "was indexed anew" in run("predict book.xlsx -o out.ris").err
    corrected("Peru")
    refusal = run("predict book.xlsx -o out.ris")
    assert refusal.status and "corrected headings (cell C2)" in refusal.err
    assert run("predict book.xlsx -o again.xlsx").status == 0
    assert [h["ui"] for h in exported(run("export again.xlsx --format jsonl"))[0]] == [PERU]
    batch = reviews.create_batch("book.xlsx", trained.model)["id"]
    reviews.index_batch(batch, trained.model)
    first, second = (
        {h["ui"]: h["status"] for h in reviews.record(batch, n)["headings"]} for n in (1, 2)
    )
    assert (first[PERU], first[ASTHMA], {*second.values()}) == (
        "accepted",
        "rejected",
        {"suggested"},
    )
    assert "book.xlsx: 0 of 2 records done" in run("export").out
