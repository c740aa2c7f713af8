"""PDF, Word and web pages, and the division of a long text into title, abstract and body."""

import io
import random
import textwrap

import docx
import pytest
from corpus import json_lines
from docx.oxml import parse_xml
from reading import fault, read
from reportlab.pdfgen.canvas import Canvas

from benchmarks.typesetting import Layout, as_pdf, as_text, as_word
from citemesh.api.records import records_from
from citemesh.readers.items import MARKER_END, MARKER_START
from citemesh.readers.whole import limits
from citemesh.readers.whole.division import divided_text, is_whole_document

WORDS = "the children with asthma were given budesonide and of their symptoms improved in winter"


def prose(seed, count_sentences=8):
    choose = random.Random(seed).choices
    sentences = (" ".join(choose(WORDS.split(), k=14)) for _ in range(count_sentences))
    return " ".join(f"{sentence.capitalize()}." for sentence in sentences)


TITLE = "Inhaled budesonide for university students with asthma in the long winters of the north"
ABSTRACT = prose("abstract")
SECTIONS = {
    name: [prose(f"{name}{number}") for number in range(7)]
    for name in ("1. Introduction", "2. Methods", "3. Results")
}
BODY = " ".join(text for texts in SECTIONS.values() for text in texts)
TITLE_PAGE = [
    ("heading", "University of Glasgow"),
    ("text", "School of Veterinary Medicine"),
    ("title", TITLE),
    ("text", "A thesis submitted for the degree of Doctor of Philosophy"),
    ("text", "Scotland"),
    ("page break", ""),
    ("heading", "Acknowledgements"),
    ("text", "My dog and my horse kept me company during all the years that this work has taken."),
    ("heading", "Contents"),
    ("text", "Abstract .......... 3"),
    ("text", "References .......... 9"),
    ("page break", ""),
]
HEADED = [("heading", "Abstract"), ("text", ABSTRACT)]
TEXT = [
    piece
    for name, texts in SECTIONS.items()
    for piece in [("heading", name), *(("text", text) for text in texts)]
]
BACK = [("heading", "References"), ("small", "1. Roe J. Malaria in cattle. Vet J. 2001;3:1-9.")]
THESIS = TITLE_PAGE + HEADED + TEXT + BACK
HEAD = "Northern Chest Journal"
FILES = {
    "lines.txt": lambda pieces: as_text(pieces, Layout()),
    "wrapped.txt": lambda pieces: as_text(pieces, Layout(wrapped=True)),
    "plain.pdf": lambda pieces: as_pdf(pieces, Layout(running_head=HEAD)),
    "marked.pdf": lambda pieces: b"\xef\xbb\xbf\n" + as_pdf(pieces, Layout()),
    "columns.pdf": lambda pieces: as_pdf(pieces, Layout(two_columns=True, running_head=HEAD)),
    "numbered.pdf": lambda pieces: as_pdf(pieces, Layout(numbered_lines=True)),
    "styled.docx": lambda pieces: as_word(pieces, Layout(running_head=HEAD)),
    "unstyled.docx": lambda pieces: as_word(pieces, Layout(styled=False)),
}


def parts(sections):
    sections = [s if isinstance(s, dict) else s._asdict() for s in sections]
    return [
        " ".join(text for s in sections if s["part"] == part for text in s["paragraphs"])
        for part in ("title", "abstract", "body")
    ]


def text_of(pieces):
    return as_text(pieces, Layout()).decode()


def saved(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


@pytest.mark.parametrize("name", FILES)
def test_a_thesis_is_divided_alike_in_every_form(tmp_path, name):
    sections = read(saved(tmp_path, name, FILES[name](THESIS)))[0]["sections"]
    assert parts(sections) == [TITLE, ABSTRACT, BODY]
    assert [section["path"][0] for section in sections[2:]] == [*SECTIONS]


def test_a_program_may_give_a_whole_paper_in_any_field():
    text = text_of(THESIS)
    given = [text, {"text": text}, {"body": text}, {"title": TITLE, "abstract": text}]
    given.append({"title": TITLE, "abstract": ABSTRACT, "body": text})
    for record in records_from(given):
        assert parts(record.sections) == [TITLE, ABSTRACT, BODY]


STRUCTURED = [
    piece
    for name in ("Background", "Methods", "Conclusions")
    for piece in [("heading", name), ("text", prose(name, 3))]
]
GERMAN = "Kinder mit Asthma erhielten Budesonid, und ihre Beschwerden wurden im Winter besser. " * 5


@pytest.mark.parametrize(
    "pieces",
    [
        [("text", ABSTRACT)],
        [("text", f"Abstract\u2014{ABSTRACT}"), ("text", "Keywords: cattle; malaria")],
        [("heading", "SUMMARY"), ("text", ABSTRACT)],
        [("heading", "Abstract"), ("text", GERMAN), *HEADED],
        [("heading", "Abstract"), *STRUCTURED],
        STRUCTURED,
    ],
)
def test_abstracts_are_found_however_they_are_headed(pieces):
    head = [("small", "Chest Med 2019, 12:345"), ("title", TITLE), ("small", "J. Roe, A. Doe")]
    title, abstract, body = parts(divided_text(text_of(head + pieces + TEXT + BACK)))
    in_parts = " ".join(text for role, text in STRUCTURED if role == "text")
    assert (title, body) == (TITLE, BODY)
    assert abstract == (in_parts if STRUCTURED[0] in pieces else ABSTRACT)


def test_a_text_that_lost_its_line_breaks_is_divided():
    _, abstract, body = parts(
        divided_text(text_of(THESIS[2:3] + HEADED + TEXT + BACK).replace("\n", " "))
    )
    assert (abstract, body) == (ABSTRACT, BODY)


def test_sentences_of_the_body_stand_in_for_a_missing_abstract():
    closing = [("heading", "Summary"), ("text", prose("end"))]
    sections = divided_text(text_of(TITLE_PAGE + TEXT + closing + BACK))
    title, abstract, body = parts(sections)
    assert (title, body) == (TITLE, f"{BODY} {prose('end')}")
    assert sections[1].category == "stand-in"
    assert 200 < len(abstract.split()) < 700
    assert all(sentence in body for sentence in abstract.split(". "))


def test_text_goes_on_after_the_references_of_a_chapter():
    more = [("heading", "Winter"), ("text", prose("more"))]
    assert parts(divided_text(text_of(THESIS + more + BACK)))[2] == f"{BODY} {prose('more')}"


def test_pages_of_text_lose_their_running_heads():
    lines = textwrap.wrap(BODY, 70)
    pages = [[HEAD, *lines[start : start + 40], str(start)] for start in range(0, len(lines), 40)]
    text = f"{TITLE}\nAbstract\n{ABSTRACT}\nIntroduction\n\f" + "\f".join(map("\n".join, pages))
    assert parts(divided_text(text))[2] == BODY


def test_a_hyphen_stays_where_the_document_writes_one():
    text = f"Title\n\n{ABSTRACT} The anti-tumour and anti-\ntumour bude-\nsonide and IL-\n6 fell."
    assert parts(divided_text(text))[1].endswith("anti-tumour budesonide and IL-6 fell.")


def test_only_more_than_an_abstract_is_divided():
    assert not is_whole_document(text_of([("title", TITLE), *STRUCTURED]))
    assert is_whole_document(BODY)
    assert is_whole_document(text_of([("title", TITLE), ("text", ABSTRACT), *BACK]))


def blank_pdf(count_pages, stamp=""):
    out = io.BytesIO()
    canvas = Canvas(out)
    for number in range(count_pages):
        canvas.rect(50, 50, 400, 700, fill=True)
        canvas.drawString(50, 20, stamp and f"{stamp} {number}")
        canvas.showPage()
    canvas.save()
    return out.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", lambda: blank_pdf(2), "scan"),
        ("a.pdf", lambda: blank_pdf(9, "Digitised by the university's library, page"), "scan"),
        ("a.pdf", lambda: as_pdf(HEADED, Layout(), password="secret"), "locked"),
        ("a.pdf", lambda: as_pdf(HEADED, Layout())[:600], "cut short"),
        ("a.docx", lambda: as_word(HEADED, Layout())[:6000], "cut short"),
        ("a.docx", lambda: as_word([], Layout()), "no text"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "locked"),
        ("a.doc", lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "save it as .docx"),
        ("a.html", lambda: f"<html><h1>Sign in</h1><p>{ABSTRACT}", "no article"),
    ],
)
def test_what_cannot_be_read_says_why(tmp_path, name, content, cause):
    assert cause in fault(saved(tmp_path, name, content()))


@pytest.mark.parametrize("limit", ["PAGES", "CHARACTERS", "FILE_BYTES"])
def test_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    assert "limit" in fault(saved(tmp_path, "a.pdf", FILES["plain.pdf"](THESIS)))


def test_tracked_changes_count_as_accepted(tmp_path):
    document = docx.Document()
    document.add_heading(TITLE, 0)
    paragraph = document.add_paragraph(ABSTRACT)._p
    for change in ("<ins><r><t> New.</t></r></ins>", "<del><r><delText>Old.</delText></r></del>"):
        paragraph.append(parse_xml(change.replace(">", f' xmlns="{paragraph.nsmap["w"]}">', 1)))
    document.save(tmp_path / "a.docx")
    assert parts(read(tmp_path / "a.docx")[0]["sections"]) == [TITLE, f"{ABSTRACT} New.", ""]


def cite(number):
    return f'<a id="xref-{number}" class="xref-bibr" href="#ref-{number}">{number}</a>'


HIGHWIRE = f"""<!DOCTYPE html><html><head><meta name="citation_title" content="{TITLE}">
<meta name="citation_doi" content="10.1101/1"><meta name="citation_author" content="Jane Roe">
<meta name="citation_publication_date" content="2019/05/01"><script>var cattle;</script></head>
<body><nav><p>{prose("menu")}</p></nav><ul><li><a href="#abs">Abstract</a></li></ul><h1>{TITLE}</h1>
<div class="article fulltext-view">
<div class="section abstract"><h2>Abstract</h2><p>{ABSTRACT}</div>
<div class="section"><h2>Introduction</h2><p>{BODY} It helps ({cite(1)}\u2013{cite(3)}).</p>
<h3>Winter</h3>
<p>See <a href="#F1">Figure 1</a> and <a href="https://x.example/a#ref-2">Doe</a>.</div>
<div class="section ack"><h2>Acknowledgments</h2><p>We thank the authors of {cite(1)}.</p></div>
<div class="section ref-list"><h2>References</h2><ol class="cit-list">
<li><a class="rev-xref-ref" href="#xref-1" id="ref-1">↵</a><div class="cit" data-doi="10.1/one">
<cite>Roe J. <span class="cit-article-title">The first paper</span>. 2001.</cite></div></li>
<li><a id="ref-2"></a><div>Doe A. The second paper. 2002.</div>
<a href="/lookup/external-ref?access_num=222&amp;link_type=MED">PubMed</a></li>
<li id="ref-3">Poe B. The third paper. <a href="https://doi.org/10.1/three">CrossRef</a></li>
</ol></div></div><footer><p>{prose("footer")}</p></footer></body></html>"""


def test_a_saved_page_gives_sections_markers_and_references(tmp_path):
    (record,) = read(saved(tmp_path, "a.html", HIGHWIRE))
    title, abstract, body = parts(record["sections"])
    assert (title, abstract) == (TITLE, ABSTRACT)
    shown = body.replace(MARKER_START, "<").replace(MARKER_END, ">")
    assert shown == f"{BODY} It helps (<1\u20133>). See Figure 1 and <Doe>."
    assert record["markers"] == [[1, 2, 3], [2]]
    assert record["sections"][-1]["path"] == ["Introduction", "Winter"]
    cited = [(each["doi"], each["pmid"], each["title"]) for each in record["reference_list"]]
    assert cited == [
        ("10.1/one", None, "The first paper"),
        (None, 222, None),
        ("10.1/three", None, None),
    ]
    assert record["reference_list"][1]["citation"] == "Doe A. The second paper. 2002."
    assert (record["doi"], record["year"]) == ("10.1101/1", 2019)
    assert record["authors"][0]["last_name"] == "Roe"


def test_an_old_page_has_anchors_before_its_references(tmp_path):
    page = f"""<HTML><BODY><H2>{TITLE}</H2><TABLE><TR><TH>ABSTRACT</TH></TR></TABLE>{ABSTRACT}<P>
    <TABLE><TR><TH>INTRODUCTION</TH></TR></TABLE>{BODY} It helps (<A HREF="#B2">2</A>).<P>
    <TABLE><TR><TH>REFERENCES</TH></TR></TABLE>
    <OL><A NAME="B1"></A><LI>Roe J. The first paper, 2001.
    <A NAME="B2"><!-- null --></A><LI>Doe A. The second paper, 2002.</OL></BODY></HTML>"""
    (record,) = read(saved(tmp_path, "a.html", page))
    assert parts(record["sections"])[:2] == [TITLE, ABSTRACT]
    assert (record["markers"], len(record["reference_list"])) == ([[2]], 2)


def test_a_long_body_without_sentences_is_kept(load, rows):
    load(json_lines([{"title": "Genes", "abstract": "We list them.", "body": "Gene " * 3000}]))
    assert rows("select count(*) from tokens where part = 'body'") == [(3000,)]
