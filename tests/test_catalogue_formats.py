"""MARC, Dublin Core and BibTeX."""

import gzip

import pymarc
import pytest
from reading import fault, read, texts

from citemesh.readers import marc
from citemesh.readers.format import Context, ReadOptions
from citemesh.readers.formats import detect_format
from citemesh.readers.sources import decompressed

ABSTRACT = "We followed 120 children with asthma for two years, and counted the attacks of each."
FINNISH = "Seurasimme 120 astmaa sairastavaa lasta kahden vuoden ajan ja laskimme kunkin kohtaukset tarkasti läpi."  # noqa: E501


def field(tag, indicators, *pairs):
    subfields = [pymarc.Subfield(pair[0], pair[1:]) for pair in pairs]
    return pymarc.Field(tag, pymarc.Indicators(*indicators), subfields)


def thesis(number="b1"):
    record = pymarc.Record()
    record.add_field(
        pymarc.Field("001", data=number),
        pymarc.Field("008", data="190101s2019    fi            000 0 eng d"),
        field("024", "7 ", "a10.1234/ABC", "2doi"),
        field("100", "1 ", "aMüller, Anna,", "eauthor."),
        field("245", "10", "aAsthma in children :", "ba cohort study /", "cAnna Müller."),
        field("520", "3 ", f"a{FINNISH}"),
        field("520", "3 ", f"a{ABSTRACT}"),
        field("650", "12", "aAsthma", "xdrug therapy.", "0(DNLM)D001249Q000188"),
        field("650", " 0", "aAsthma in children."),
        field("650", " 2", "81\\p", "aLung"),
        field("883", "0 ", "81\\p", "acitemesh"),
        field("700", "1 ", "aRoe, Jane,", "edegree supervisor."),
        field("999", "  ", "aShelf 7"),
    )
    return record


def marcxml(*records):
    inner = b"".join(pymarc.record_to_xml(record) for record in records)
    return b'<collection xmlns="http://www.loc.gov/MARC21/slim">%b</collection>' % inner


def harvested(*records):
    return (
        '<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><ListRecords>'
        '<record><header status="deleted"><identifier>oai:x:0</identifier></header></record>'
        + "".join(
            f"<record><header><identifier>oai:x:{number}</identifier></header>"
            f"<metadata>{record}</metadata></record>"
            for number, record in enumerate(records, 1)
        )
        + "</ListRecords></OAI-PMH>"
    )


MARC_FILES = {
    "binary": lambda a, b: a.as_marc() + b.as_marc(),
    "line ends": lambda a, b: a.as_marc() + b"\r\n" + b.as_marc() + b"\r\n",
    "byte order mark": lambda a, b: b"\xef\xbb\xbf" + a.as_marc() + b.as_marc(),
    "wrong leader": lambda *both: b"".join(r.as_marc()[:9] + b" " + r.as_marc()[10:] for r in both),
    "xml": marcxml,
    "gzip": lambda a, b: gzip.compress(marcxml(a, b)),
    "harvested": lambda *both: harvested(
        *(pymarc.record_to_xml(record, namespace=True).decode() for record in both)
    ).encode(),
}


@pytest.mark.parametrize("form", MARC_FILES)
def test_marc_is_read_and_comes_back_whole(tmp_path, form):
    path = tmp_path / "export"
    path.write_bytes(MARC_FILES[form](thesis(), thesis("b2")))
    first, second = read(path)
    assert texts(first) == ["Asthma in children : a cohort study", ABSTRACT]
    assert (first["own_id"], second["own_id"]) == ("b1", "b2")
    assert (first["doi"], first["year"]) == ("10.1234/abc", 2019)
    assert [author["last_name"] for author in first["authors"]] == ["Müller"]
    (heading,) = first["headings"]
    assert (heading["descriptor_ui"], heading["is_major"]) == ("D001249", True)
    assert heading["qualifiers"][0]["name"] == "drug therapy"
    with path.open("rb") as raw:
        (head, stream), context = decompressed(raw), Context(path.name, ReadOptions())
        entries = [
            e for c in detect_format(head, context).split(stream, context) for e in c.content
        ]
    assert [marc.decoded(entry).as_marc() for entry in entries] == [
        thesis(number).as_marc() for number in ("b1", "b2")
    ]


def test_marc_8_is_decoded(tmp_path):
    old = thesis().as_marc().replace("ü".encode(), b"\xe8u").replace("ä".encode(), b"\xe8a")
    (tmp_path / "a.mrc").write_bytes(old[:9] + b" " + old[10:])
    assert read(tmp_path / "a.mrc")[0]["authors"][0]["last_name"] == "Müller"


def test_damaged_marc_is_named(tmp_path):
    path, whole = tmp_path / "a.mrc", thesis().as_marc()
    path.write_bytes(whole + whole[:-40])
    assert "cut short in record 2" in fault(path)
    path.write_bytes(whole + b"xx" + whole[60:] + whole)
    assert len(read(path)) == 2
    assert read(path, "rejection")[0]["locator"] == "record 2"
    path.write_bytes(marcxml(thesis())[:-30])
    assert "cut short" in fault(path)


SIMPLE = f"""<d:dc xmlns:d="http://www.openarchives.org/OAI/2.0/oai_dc/"
  xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:title xml:lang="fi">Lasten astma</dc:title><dc:title xml:lang="en">Childhood asthma</dc:title>
<dc:creator>Müller, Anna</dc:creator><dc:subject>lungs</dc:subject>
<dc:subject>http://id.nlm.nih.gov/mesh/D001249</dc:subject>
<dc:description>Thesis (PhD)</dc:description><dc:description>{FINNISH}</dc:description>
<dc:description>{ABSTRACT}</dc:description><dc:date>2021-03-01T10:00:00Z</dc:date>
<dc:date>2019</dc:date><dc:relation>https://doi.org/10.1234/other</dc:relation>
<dc:identifier>https://doi.org/10.1234/abc</dc:identifier></d:dc>"""
DIM = f"""<dim xmlns="http://www.dspace.org/xmlns/dspace/dim">
<field element="title">Childhood asthma</field>
<field element="contributor" qualifier="author">Müller, Anna</field>
<field element="contributor" qualifier="advisor">Roe, Jane</field>
<field element="description" qualifier="abstract">{ABSTRACT}</field>
<field element="date" qualifier="issued">2019</field>
<field element="subject" qualifier="mesh">D001249</field>
<field element="identifier" qualifier="doi">10.1234/abc</field></dim>"""
DSPACE = (
    "id,collection,dc.contributor.author,dc.date.issued,dc.description.abstract[fi],"
    "dc.description.abstract[en_US],dc.identifier.doi,dc.subject.mesh[],dc.title[],dc.title[en]\n"
    f'oai:x:1,1/2,"Müller, Anna::a1::600",2019-05,{FINNISH},"{ABSTRACT}",10.1234/abc,D001249,,'
    "Childhood asthma\n"
)


@pytest.mark.parametrize("content", [harvested(SIMPLE), harvested(DIM), DSPACE], ids=range(3))
def test_dublin_core(tmp_path, content):
    (tmp_path / "export").write_text(content, "utf-8")
    (record,) = read(tmp_path / "export")
    assert texts(record) == ["Childhood asthma", ABSTRACT]
    assert (record["own_id"], record["doi"], record["year"]) == ("oai:x:1", "10.1234/abc", 2019)
    assert [(a["last_name"], a["fore_name"]) for a in record["authors"]] == [("Müller", "Anna")]
    assert [heading["descriptor_ui"] for heading in record["headings"]] == ["D001249"]


def test_a_field_of_dublin_core_can_be_chosen(tmp_path):
    (tmp_path / "a.csv").write_text(DSPACE, "utf-8")
    (record,) = read(tmp_path / "a.csv", columns={"abstract": ["dc.description.abstract[fi]"]})
    assert texts(record)[1] == FINNISH


def test_a_failed_harvest_says_why(tmp_path):
    (tmp_path / "a.xml").write_text('<OAI-PMH><error code="noRecordsMatch"/></OAI-PMH>')
    assert "noRecordsMatch" in fault(tmp_path / "a.xml")


BIBTEX = r"""% Exported
@string{jaa = "Journal of Asthma"}
@Article{muller2019,
  Title = {{IL}-1$\beta$ in \emph{childhood} asthma},
  author = {M{\"u}ller, Anna and Jan van der Berg and {Asthma and Allergy Group} and others},
  abstract = {Attacks fell by 40% (p {\textless} 0.05) in Smith & Roe's trial, at $5 a day.},
  journal = jaa, year = 2019, doi = {10.1234/a\_b}, note = {PMID: 123}
}
@article{muller2019, title = "A second paper", journal = jaa}
@book{twice, title = {A book}, keywords = {a}, keywords = {b}}
"""


def test_bibtex(tmp_path):
    (tmp_path / "a.txt").write_text(BIBTEX)
    first, second, third = read(tmp_path / "a.txt")
    assert texts(first) == [
        "IL-1β in childhood asthma",
        "Attacks fell by 40% (p < 0.05) in Smith & Roe's trial, at $5 a day.",
    ]
    names = [author["last_name"] for author in first["authors"]]
    assert names == ["Müller", "van der Berg", "Asthma and Allergy Group"]
    assert (first["doi"], first["pmid"], first["year"]) == ("10.1234/a_b", 123, 2019)
    assert first["journal"] == second["journal"] == "Journal of Asthma"
    assert (texts(second), texts(third)) == (["A second paper"], ["A book"])


def test_a_broken_bibtex_entry_is_rejected_alone(tmp_path):
    (tmp_path / "a.bib").write_text("@book{a, title = {Open\n\n@book{b, title = {Whole}}\n")
    assert [*map(texts, read(tmp_path / "a.bib"))] == [["Whole"]]
    assert read(tmp_path / "a.bib", "rejection")[0]["locator"] == "line 1"


def test_a_date_that_a_spreadsheet_made_a_number_keeps_its_year(write):
    (record,) = read(write("a.csv", "id,collection,dc.title,dc.date.issued\n1,1/2,Owls,43894\n"))
    assert record["year"] == 2020


def test_a_remark_between_bibtex_fields_hides_none(write):
    (record,) = read(
        write("a.bib", "@article{a,\n title = {Owls}, mine\n abstract = {At night.}\n}")
    )
    assert texts(record) == ["Owls", "At night."]
