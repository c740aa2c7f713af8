import http.server
import io
import tarfile
import threading

import pytest
from articles import jats, pub_id, section
from corpus import article, article_set

from citemesh.readers.format import Chunk
from citemesh.readers.formats import jats as reader
from citemesh.readers.items import MARKER_END, MARKER_START, Author, Reference
from citemesh.runtime.errors import InputError

FIVE = [101, 102, 103, 104, 105]


def read(xml):
    (record,) = reader.parse(Chunk(xml.encode()), None)
    return record


def paragraphs(record, part="body"):
    return [
        text.replace(MARKER_START, "«").replace(MARKER_END, "»")
        for section in record.sections
        if section.part == part
        for text in section.paragraphs
    ]


@pytest.mark.parametrize(
    ("written", "markers"),
    [
        ("{2|2}-{4|4}", [[2, 3, 4]]),
        ("({2|2} \u2013 {4|4})", [[2, 3, 4]]),
        ("[2]\u2013[4]", [[2, 3, 4]]),
        ("[{2|2}]\u2212[{4|4}]", [[2, 3, 4]]),
        ("<sup>{2|2}</sup><sup>\u2013</sup><sup>{4|4}</sup>", [[2, 3, 4]]),
        ('<xref rid="r2 r3 r4">2,3,4</xref>', [[2, 3, 4]]),
        ('<xref rid="r2 r4">2\u20134</xref>', [[2, 3, 4]]),
        ("{2|2\u20134}", [[2, 3, 4]]),
        ("{4|2\u20134}", [[2, 3, 4]]),
        ("{1|1, 3-5}", [[1, 3, 4, 5]]),
        ("{2|2},{4|4}", [[2], [4]]),
        ("{4|4}-{2|2}", [[2, 4]]),
        ("{2|Doe, 2001} - {4|Roe, 2004}", [[2], [4]]),
        ("{2|2001-2004}", [[2]]),
        ('<xref ref-type="other" rid="r3"/>', [[3]]),
        ('<xref ref-type="fig" rid="f1">Figure 1</xref>', []),
    ],
)
def test_ranges_expand_by_the_order_of_the_list(written, markers):
    record = read(jats(f"<p>As shown {written}.</p>", FIVE))
    assert record.markers == markers
    assert paragraphs(record)[0].count("«") == len(markers)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("It is so ({1|Doe et al., 2004}).", "It is so («Doe et al., 2004»)."),
        ("It is so (Doe et al., {1|2004}).", "It is so («Doe et al., 2004»)."),
        ("Doe and van Roe ({1|2004a}) saw it.", "«Doe and van Roe (2004a») saw it."),
        ("Doe saw it in Japan ({1|2004}).", "Doe saw it in Japan («2004»)."),
    ],
)
def test_authors_names_belong_to_the_marker(written, expected):
    reference = "<name><surname>Doe</surname></name><year>2004</year>"
    assert paragraphs(read(jats(f"<p>{written}</p>", [reference]))) == [expected]


def test_every_paragraph_is_read_once():
    body = """<p>Cites <italic>nothing</italic>, H<sub>2</sub>O.</p>
        <p>Before <fig><label>Figure 1</label><caption><p>Caption [2].</p></caption></fig>
        after [1]: <list><list-item><p>Item.</p></list-item></list></p>
        <p>Mass <inline-formula><alternatives><tex-math>\\usepackage{x}</tex-math>
        <math xmlns="http://www.w3.org/1998/Math/MathML"><mi>m</mi></math>
        </alternatives></inline-formula>.</p>
        <table-wrap><table><tr><td>1.5</td></tr><tr><td>Rats</td><td>[3], [4]</td></tr></table>
        </table-wrap>"""
    after = """<floats-group><fig><caption><p>Float.</p></caption></fig></floats-group>
        <sub-article><body><p>A reviewer writes.</p></body></sub-article>"""
    record = read(jats(body, FIVE, after=after))
    assert paragraphs(record) == [
        "Cites nothing, H2O.",
        "Before after «[1]»:",
        "Caption «[2]».",
        "Item.",
        "Mass m.",
        "Rats «[3]», «[4]»",
        "Float.",
    ]
    assert record.markers == [[1], [2], [3], [4]]


def test_front_matter():
    meta = """<pub-date pub-type="epreprint"><year>2008</year></pub-date>
        <contrib-group><contrib><name><surname>Doe</surname><given-names>Jo Ann</given-names></name>
        <xref ref-type="aff" rid="a1"/></contrib></contrib-group>
        <aff id="a1"><label>1</label><institution>Some Lab</institution><country>Peru</country>
        </aff>
        <abstract abstract-type="teaser"><p>Read me!</p></abstract>
        <abstract><title>Abstract</title><sec><title>Aim</title><p>To see.</p></sec></abstract>"""
    record = read(jats("<p>Text.</p>", title="TNF&agr; &ndash; <i>a</i> &amp; b", meta=meta))
    assert (record.year, record.authors) == (
        2010,
        [Author("Doe", "Jo Ann", "JA", ["Some Lab, Peru"])],
    )
    assert paragraphs(record, "title") == ["TNF\u03b1 \u2013 a & b"]
    assert (paragraphs(record, "abstract"), record.sections[1].heading) == (["To see."], "Aim")
    assert paragraphs(record) == ["Text.", "Read me!"]


@pytest.mark.parametrize("ids", [{"pmc": "123"}, {"pmcid": "PMC123"}])
def test_the_pmcid_is_found_under_either_tag(ids):
    record = read(jats(**ids))
    assert (record.pmcid, record.pmid) == ("PMC123", None)


@pytest.mark.parametrize(
    ("inside", "ids"),
    [
        (pub_id("medline", 7) + pub_id("pmcid", 8), (7, "PMC8", None)),
        ('<ext-link xlink:href="https://doi.org/10.1000%2FAb"/>', (None, None, "10.1000/ab")),
        ('<ext-link ext-link-type="pmid" xlink:href="7"/>', (7, None, None)),
        ("Doe J. On rats. doi:10.1000/ab.", (None, None, "10.1000/ab")),
    ],
)
def test_ids_of_references(inside, ids):
    assert read(jats(references=[inside])).reference_list[0][:3] == ids


def test_one_entry_may_hold_several_works():
    two = f"{pub_id('pmid', 1)}</element-citation><element-citation>{pub_id('pmid', 2)}"
    record = read(jats("<p>See [1] and [2].</p>", [two, 3]))
    assert record.markers == [[1, 2], [3]]
    assert record.reference_list[2] == Reference(3, citation="3")


def test_an_article_s_own_sentinels_make_no_marker():
    assert paragraphs(read(jats("<p>A&#xFDD0;b\ufdd1 [1].</p>", [1]))) == ["Ab «[1]»."]


def test_oai_pmh_envelope():
    inner = jats("<p>Text [1].</p>", [7], pmid=1).replace("<article ", '<article xmlns="urn:j" ')
    record = read(f'<OAI-PMH xmlns="urn:o"><record><metadata>{inner}</metadata></record></OAI-PMH>')
    assert (record.pmid, record.markers) == (1, [[1]])


def test_parsing_reads_no_file_and_no_address(write):
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        doctype = f'<!DOCTYPE pmc-articleset PUBLIC "-//NLM//DTD" "{address}/set.dtd">'
        assert read(f"{doctype}<pmc-articleset>{jats(pmid=1)}</pmc-articleset>").pmid == 1
        for place in (f"{address}/text", write("private.txt", "private").as_uri()):
            with pytest.raises(InputError):
                read(f'<!DOCTYPE article [<!ENTITY own SYSTEM "{place}">]>{jats("<p>&own;</p>")}')
        server.shutdown()
    assert requests == []


def test_a_malformed_article_is_recorded_and_the_rest_load(cli, write, rows):
    members = {
        "a.nxml": jats(pmid=1),
        "b.nxml": jats(pmid=2)[:-20],
        "c.xml": f"<pmc-articleset>{jats(pmid=3)}<error>not free</error></pmc-articleset>",
    }
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, text in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    outcome = cli("ingest", write("articles.tar.gz", packed.getvalue()))
    assert outcome.status == 3 and "2 rejected" in outcome.err
    assert rows("select pmid from documents order by 1") == [(1,), (3,)]
    (cut, refused) = rows("select path[-6:], reason from rejections order by path")
    assert cut[0] == "b.nxml" and "malformed" in cut[1] and "not free" in refused[1]


@pytest.mark.parametrize("order", [1, -1])
def test_full_text_and_medline_record_become_one_document(load, rows, order):
    doi = '<ArticleIdList><ArticleId IdType="doi">10.1/a</ArticleId></ArticleIdList>'
    medline = article_set(article(5, "Three title words", "Two more.", ["D900003"], in_data=doi))
    full_text = jats(section("Results", "It is known [1]."), [9], title="Short", doi="10.1/A")
    load(*[medline, full_text][::order])
    assert rows("select doc_id, title, has_body from documents") == [(5, "Three title words", True)]
    assert rows("select citing_id, cited_pmid, position from citation_mentions") == [(5, 9, 8)]


def test_a_real_archive_loads_whole(warehouse, shared_data, tmp_path, rows):
    with tarfile.open(shared_data / "fulltext" / "articles-3.tar.xz") as archive:
        for _ in range(20):
            archive.extract(archive.next(), tmp_path / "real", filter="data")
    report = warehouse.ingest(tmp_path / "real")
    assert (report.counts["record"], report.rejections) == (20, [])
    assert rows("""
        select count(*) > 1000, bool_and(contains(sentence, marker)) from citation_passages
    """) == [(True, True)]


@pytest.mark.parametrize("order", [1, -1])
def test_an_abstract_that_cites_keeps_its_markers(load, rows, order):
    medline = article_set(
        *(article(pmid, "Title", "We doubt that gout is rare.") for pmid in (5, 6))
    )
    citing = '<abstract><p>We doubt that gout is rare <xref rid="r1">[1]</xref>.</p></abstract>'
    plain = "<abstract><p>We doubt that gout is so rare.</p></abstract>"
    body = section("Results", "It is known [1].")
    full_texts = [jats(body, [9], "Title", meta=m, pmid=n) for n, m in ((5, citing), (6, plain))]
    load(*[medline, *full_texts][::order])
    assert rows("select citing_id, section from citation_mentions order by all") == [
        (5, "abstract"),
        (5, "results"),
        (6, "results"),
    ]
    assert rows("select abstract from documents where pmid = 6") == [
        ("We doubt that gout is rare.",)
    ]
