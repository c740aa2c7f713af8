"""Databases' and reference managers' exports, with the habits of each."""

import gzip
import json

import pytest
from reading import fault, read, texts

from citemesh.api.records import records_from
from citemesh.readers import identifiers, markup, text
from citemesh.runtime.errors import InputError


def ris(*lines):
    return "".join(f"{line[:2]}  - {line[3:]}\n" for line in ("TY JOUR", *lines, "ER "))


def article(meta, language="en", rest=""):
    front = f"<front><article-meta>{meta}</article-meta></front>"
    return f'<article xml:lang="{language}">{front}{rest}</article>'


def pubmed(pmid, inside="<ArticleTitle>Gout.</ArticleTitle>"):
    citation = f"<MedlineCitation><PMID>{pmid}</PMID><Article>{inside}</Article></MedlineCitation>"
    return (
        '<?xml version="1.0"?>\n<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//EN" "pubmed.dtd">\n'
        f"<PubmedArticleSet>\n<PubmedArticle>{citation}</PubmedArticle>\n</PubmedArticleSet>\n"
    )


@pytest.mark.parametrize(
    ("lines", "pmid"),
    [
        (["DB Embase", "DB Medline", "C5 71"], 71),
        (["DB Scopus", "C2 71"], 71),
        (["C3 PUBMED 71,EMBASE 99"], 71),
        (["DB Ovid MEDLINE(R) <2020>", "ID 71", "T1 Gout"], 71),
        (["L2 http://ovidsp.ovid.com/ovidweb.cgi?T=JS&D=med17&NEWS=N&AN=71"], 71),
        (["U1 71 [PMID]"], 71),
        (["AN MEDLINE:71"], 71),
        (["N1 Cited by 3\nPMID: 71"], 71),
        (["L2 https://example.org/a", "L2 https://europepmc.org/article/MED/71"], 71),
        (["DB Ovid MEDLINE(R)", "TI Gout", "ID 71"], None),
        (["DB Embase", "DB Medline", "AN 71"], None),
        (["L2 http://ovidsp.ovid.com/ovidweb.cgi?T=JS&D=emed20&NEWS=N&AN=71"], None),
        (["C2 71", "C5 71", "U1 71"], None),
        (["N1 Comment in: Inv Med. 2020; PMID: 71"], None),
        (["UR https://pubmed.gov/71", "UR https://pubmed.gov/72"], None),
    ],
)
def test_where_ris_keeps_the_pmid(write, lines, pmid):
    assert read(write("a.ris", ris(*lines)))[0]["pmid"] == pmid


def test_cochranes_and_ebscos_ris(write):
    record = ris("TI Gout", "AB Urate fell. [ABSTRACT FROM AUTHOR]", "L3 10.5555/a")
    record = record.replace("ER ", "AB  - Copyright of Inv Med is the property of Inv Press.\nER ")
    (found,) = read(write("a.txt", "Record #1 of 1\n\n" + record.replace("- ", "-  ")))
    assert (found["doi"], texts(found)) == ("10.5555/a", ["Gout", "Urate fell."])


@pytest.mark.parametrize(
    "spelling",
    [
        "10.5555/A(02)7.",
        "https://doi.org/10.5555%2Fa%2802%297",
        "https://doi.org/https://doi.org/10.5555/a(02)7?via=x",
        "10.5555/10.5555/a(02)7",
        "(doi:10.5555/a(02)7).",
        "10.5555/a(02)7PMID:12345678",
        "10.5555/a(02)7;10.5555/b",
        "10.5555/a(02)7https://example.org",
    ],
)
def test_a_doi_has_one_spelling(spelling):
    assert identifiers.parse_doi(spelling) == "10.5555/a(02)7"


@pytest.mark.parametrize(
    "doi", ["10.5555/(sici)1-2(199601)3:1<1::aid-x1>3.0.co;2-#", "10.5555/a/full", "10.5555/a(1)"]
)
def test_an_odd_doi_stays_whole(doi):
    assert identifiers.parse_doi(doi) == doi


@pytest.mark.parametrize(
    "cell", ["PUBMED 71", "PMID: PMID:71", "71.", '"=""71"""', "https://pubmed.gov/71/?from=a"]
)
def test_a_pmid_has_one_spelling(write, cell):
    assert read(write("a.csv", f"title,pmid\nGout,{cell}\n"))[0]["pmid"] == 71


@pytest.mark.parametrize(
    "content",
    [
        "pmid,title\n1.01E+07,Gout\n71,Sleep\n",
        '\n{"pmid": "1.01E+07", "title": "Gout"}\n{"pmid": 71, "title": "Sleep"}\n',
    ],
)
def test_one_odd_id_costs_only_itself(write, caplog, content):
    assert [record["pmid"] for record in read(write("a", content))] == [None, 71]
    assert " 2: '1.01E+07' is not a PMID" in caplog.text


def test_a_record_with_only_an_odd_id_is_rejected(write):
    (rejection,) = read(write("a.csv", "pmid\n71\nsoon\n"), "rejection")
    assert rejection["locator"] == "row 3"


@pytest.mark.parametrize(
    "content",
    [
        "Title Primary\tLinks\nGout\thttps://example.org/a ; https://pubmed.gov/71\n",
        "display_name,publication_year,ids.pmid\nGout,2020,https://pubmed.gov/71\n",
        "Title,URL,URL\nGout,https://pubmed.gov/71,https://example.org/a\n",
        "TY  - JOUR\n\x1b[1mTI  - Gout\x1b[0m\nPM  - 71\nER  - \n",
        '{"title": "Gout", "externalIds": {"PubMed": "71"}}',
        "71|t|Gout\n71|a|\n71\t0\t4\tGout\tDisease\tD900001\n",
    ],
)
def test_fields_under_other_names(write, content):
    (record,) = read(write("a.txt", content))
    assert (texts(record), record["pmid"]) == (["Gout"], 71)


def test_a_subheading_among_the_rows_is_no_record(write, caplog):
    content = "id,title,year\n1,Gout,2020\nthese are not screened yet\n2,Sleep,2021\n"
    assert [record["own_id"] for record in read(write("a.csv", content))] == ["1", "2"]
    assert "row 3" in caplog.text


def test_an_unread_title_is_pointed_out(write, caplog):
    read(write("a.csv", "Title of work,Abstract\nGout,Urate fell.\n"))
    assert '--column "title=Title of work"' in caplog.text


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("<jats:p>CO<sub>2</sub> &amp; air (p &lt; 0.05).</jats:p>", ["CO2 & air (p < 0.05)."]),
        ("<h4>Aim</h4>One.<p class='a'>&amp;lt;i&amp;gt;Two.</p>", ["One.", "Two."]),
        ("It fell. © 2020 Inv Press B.V. All rights reserved.", ["It fell."]),
        ("It fell.Copyright (c) 2020 Inv Press.", ["It fell."]),
        ("It fell. (PsycInfo Database Record (c) 2022 APA)", ["It fell."]),
        ("© 2015 Inv Press B.V. Urate fell in miners.", ["Urate fell in miners."]),
        (
            "It fell. © 2015 Inv Press, Ltd.Urate should always be measured early.",
            ["It fell. Urate should always be measured early."],
        ),
        ("[No abstract available]", []),
        ("If a<b and c>d, p < 0.05 in R&D; see ?a=1&region=2.", None),
        ("We used Stat© 20 on (b) cases and (c) 2000 controls. Copyright law applies.", None),
    ],
)
def test_text_is_cleaned_alike_wherever_it_comes_from(write, given, kept):
    expected = ["H2S", *([given] if kept is None else kept)]
    title = "H<sub>2</sub>S"
    for name, content in {
        "a.ris": ris(f"TI {title}", f"AB {given}"),
        "a.csv": f'title,abstract\n{title},"{given}"\n',
        "a.txt": f"{title}\n\n{given}",
    }.items():
        assert texts(read(write(name, content))[0]) == expected
    for record in records_from([f"{title}\n\n{given}", {"title": title, "abstract": given}]):
        assert [text for section in record.sections for text in section.paragraphs] == expected


@pytest.mark.parametrize(
    "cell",
    [
        "Orvo A.B.; van Belk C.",
        "Orvo A.B., van Belk C.",
        "Orvo A B;van Belk C",
        "Orvo AB, van Belk C, et al.",
        "Orvo, A.B., van Belk, C.",
        "Orvo, AB; van Belk, C",
        "Orvo, A.B., Jr.\n and van Belk, C.",
        "Orvo,Ann Bo (5897);van Belk,Cy (5898)",
        "Ann B. Orvo and Cy van Belk",
        "Ann B. Orvo, Cy van Belk",
    ],
)
def test_authors_however_they_are_joined(write, cell):
    (record,) = read(write("a.csv", f'title,Author(s)\nGout,"{cell}"\n'))
    names = [(author["last_name"], author["initials"]) for author in record["authors"]]
    assert names == [("Orvo", "AB"), ("van Belk", "C")]


@pytest.mark.parametrize(
    ("name", "last_name"),
    [("Gout and Sleep Study Group", "Gout and Sleep Study Group"), ("van Belk, Cy Bo", "van Belk")],
)
def test_one_author_stays_one(write, name, last_name):
    (author,) = read(write("a.ris", ris("TI Gout", f"AU {name}")))[0]["authors"]
    assert author["last_name"] == last_name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("sample_bytes", [101, 102, 1 << 20])
def test_encodings(write, monkeypatch, encoding, sample_bytes):
    monkeypatch.setattr(text, "_SAMPLE_BYTES", sample_bytes)
    title = "Sjögren “±§” " + "é" * 80
    for name, content in {
        "a.ris": ris(f"TI {title}"),
        "a.tsv": f'"title"\tyear\r\n{title}\t2020\r\n',
        "a.json": json.dumps({"articles": [{"title": title}]}, ensure_ascii=False),
        "a.txt": title,
    }.items():
        for data in (content.encode(encoding), gzip.compress(content.encode(encoding))):
            assert texts(read(write(name, data))[0]) == [title]


@pytest.mark.parametrize("chunk_bytes", [300, 1 << 19])
def test_replies_appended_in_one_file(write, monkeypatch, chunk_bytes):
    monkeypatch.setattr(markup, "CHUNK_BYTES", chunk_bytes)
    replies = [pubmed(pmid) for pmid in range(1, 9)]
    assert [record["pmid"] for record in read(write("a.xml", "".join(replies)))] == [*range(1, 9)]
    assert "line 4" in fault(write("a.xml", replies[0][:-30] + replies[1]))


def test_only_a_cut_file_is_to_be_downloaded_again(write):
    assert "download" in fault(write("a.xml", pubmed(1)[:-30]))
    assert "line 4" in (message := fault(write("a.xml", pubmed(1, "R & D"))))
    assert "download" not in message
    assert "download" not in fault(write("a.json", '[{"title": "Gout", "year": }]'))


def test_a_placeholder_gives_way_to_the_original_title(write):
    xml = "<ArticleTitle>[Not Available].</ArticleTitle><VernacularTitle>Gicht</VernacularTitle>"
    for content in (pubmed(1, xml), "PMID- 1\nTI  - [Not Available].\nTT  - Gicht\n"):
        assert texts(read(write("a", content))[0]) == ["Gicht"]


@pytest.mark.parametrize(
    ("meta", "rest"),
    [
        (
            "<title-group><article-title>Gota</article-title><subtitle>Ensaio</subtitle>"
            '<trans-title-group xml:lang="en"><trans-title>Gout</trans-title>'
            "<trans-subtitle>A trial</trans-subtitle></trans-title-group></title-group>"
            "<abstract><p>Caiu.</p></abstract>"
            '<trans-abstract xml:lang="en"><p>It fell.</p></trans-abstract>',
            "",
        ),
        (
            "<title-group><article-title>Gota</article-title></title-group>"
            "<abstract><p>Caiu.</p></abstract>",
            '<sub-article article-type="translation" xml:lang="en"><front-stub><title-group>'
            "<article-title>Gout:</article-title><subtitle>A trial</subtitle></title-group>"
            "<abstract><p>It fell.</p></abstract></front-stub></sub-article>",
        ),
    ],
)
def test_jats_gives_its_english_title_and_abstract(write, meta, rest):
    (record,) = read(write("a.xml", article(meta, "pt", rest)))
    assert texts(record) == ["Gout: A trial", "It fell."]


@pytest.mark.parametrize(
    ("title", "places"), [("Urate underground", [1]), ("Sleep at sea", [1, 2])]
)
def test_one_reference_in_two_forms_counts_once(write, title, places):
    rest = (
        '<body><p>High <xref rid="B1">1</xref>.</p></body><back><ref-list><ref id="B1">'
        "<mixed-citation>Orvo A. Urate underground. Inv Med. 2001;1:1.</mixed-citation>"
        f"<element-citation><surname>Orvo</surname><article-title>{title}</article-title>"
        "<source>Inv Med</source><year>2001</year></element-citation></ref></ref-list></back>"
    )
    (record,) = read(write("a.xml", article("", rest=rest)))
    assert (record["markers"], record["reference_list"][-1]["title"]) == ([places], title)


@pytest.mark.parametrize(
    ("content", "exporter"),
    [
        ("PT J\nAU Orvo, A\nTI Gout\nER\n", "Web of Science"),
        ("%0 Journal Article\n%T Gout\n", "EndNote"),
        ("RT Journal Article\nSR Electronic\nT1 Gout\n\n", "RefWorks"),
        ("<1>\nUnique Identifier\n  71\nTitle\n  Gout\n", "Ovid"),
        ("RECORD 1\nTITLE\n  Gout\n", "Embase"),
        ("Scopus\nEXPORT DATE: 5 May 2024\n\nOrvo A.\nGout\n", "Scopus"),
        ("Record #1 of 2\nID: CN-1\nTI: Gout\n", "Cochrane"),
    ],
)
def test_a_text_export_is_refused_by_name(write, content, exporter):
    assert exporter in fault(write("a.txt", content))


def test_a_callers_odd_id_is_an_error():
    with pytest.raises(InputError, match="record 1: 'soon' is not a PMID"):
        records_from({"pmid": "soon", "title": "Gout"})
