"""The tagged, JSON and plain text formats."""

import json

import pytest
from corpus import VOCABULARY, article, article_set, json_lines, mesh_xml
from reading import fault, read, texts, workbook

from citemesh.readers import tagged
from citemesh.readers.formats import json_document

MEDLINE = """
PMID- 11
OWN - NLM
LR  - 20181113
DP  - 2002 Jan-Feb
TI  - Aspirin after a heart attack: a trial that is
      long enough to wrap.
LID - 10.1000/ABC [doi]
AB  - BACKGROUND: Pain is common. METHODS AND RESULTS: It
      \n      fell.
FAU - Curie, Marie S
AU  - Curie MS
AD  - Paris.
AD  - Warsaw.
CN  - Heart Group
PT  - Journal Article
JT  - Journal of Tests
JID - 7506860
MH  - Myocardial Infarction/chemically induced/*drug therapy/epidemiology/adverse
      effects
MH  - Humans
PMC - PMC25
SO  - J Tests. 2002.

PMID- 12
OWN - NLM
TI  - Second.
SO  - J Tests. 2003.
"""
RIS = """Provider: Some Database

1.
TY  - JOUR
AU  - Curie, Marie
T1  - Aspirin after a
heart attack
AB  - Pain is common.
JO  - J Tests
PY  - 2002///
DO  - https://doi.org/10.1000/ABC
KW  - Aspirin
KW  - *Asthma/therapy
AN  - 11
DB  - PubMed
ER  -

2.
TY  - JOUR
TI  - Second
ID  - x7
AN  - 600123456
DB  - Embase
ER  - \n"""
BIOASQ = [
    {
        "pmid": "11",
        "title": "One",
        "abstractText": "Té}]xt.",
        "year": "2002 Jan",
        "meshMajor": ["Lung"],
    },
    {"pmid": "12", "title": "Two", "abstractText": "More.", "year": None, "meshMajor": []},
]
EUROPE_PMC = {
    "id": "11",
    "source": "MED",
    "title": "CD4<sup>+</sup> cells",
    "abstractText": "<h4>Aims</h4>P<0.05 and a>b.<h4>Results</h4><i>E. coli</i> &amp; rats.",
    "pubYear": "2002",
    "authorList": {"author": [{"lastName": "Curie", "affiliation": "Paris"}]},
    "journalInfo": {"journal": {"title": "J Tests", "nlmid": "7506860"}},
    "meshHeadingList": {
        "meshHeading": [
            {
                "descriptorName": "Lung",
                "majorTopic_YN": "N",
                "meshQualifierList": {
                    "meshQualifier": [{"qualifierName": "surgery", "majorTopic_YN": "Y"}]
                },
            }
        ]
    },
}
OPENALEX = {
    "id": "https://openalex.org/W7",
    "title": "Asthma in <i>rats</i>",
    "publication_year": 2002,
    "ids": {"pmid": "https://pubmed.ncbi.nlm.nih.gov/11", "pmcid": "https://x.test/articles/25"},
    "primary_location": {"source": None},
    "abstract_inverted_index": {"rats": [1, 3], "Old": [0], "and": [2]},
    "mesh": [
        {"descriptor_ui": "D900003", "descriptor_name": "Asthma", "qualifier_name": name}
        for name in ("therapy", "blood", "blood")
    ],
}


def test_medline_text(write):
    first, second = read(write("a.nbib", MEDLINE))
    assert texts(first) == [
        "Aspirin after a heart attack: a trial that is long enough to wrap.",
        "Pain is common.",
        "It fell.",
    ]
    assert first["sections"][2]["heading"] == "METHODS AND RESULTS"
    ids = ("pmid", "pmcid", "doi", "year", "journal_id", "revised_on")
    assert [first[key] for key in ids] == [
        11,
        "PMC25",
        "10.1000/abc",
        2002,
        "7506860",
        "2018-11-13",
    ]
    assert [(a["last_name"], a["affiliations"]) for a in first["authors"]] == [
        ("Curie", ["Paris.", "Warsaw."]),
        ("Heart Group", []),
    ]
    assert (second["pmid"], texts(second)) == (12, ["Second."])


def test_a_wrapped_heading_stays_one_heading(write):
    wrapped, other = read(write("a.nbib", MEDLINE))[0]["headings"]
    assert (wrapped["name"], wrapped["is_major"], other["name"]) == (
        "Myocardial Infarction",
        True,
        "Humans",
    )
    assert wrapped["qualifiers"][-1]["name"] == "adverse effects"


def test_medline_text_never_displaces_the_fuller_xml(load, rows):
    cited = (
        "<ReferenceList><Reference><ArticleIdList><ArticleId IdType='pubmed'>5</ArticleId>"
        "</ArticleIdList></Reference></ReferenceList>"
    )
    load(article_set(article(11, "From XML", revised="2018-11-13", in_data=cited)), MEDLINE)
    assert rows("select title from documents where pmid = 11") == [("From XML",)]
    assert rows("select cited_pmid from citations") == [(5,)]


def test_ris(write):
    path = write("a.ris", RIS)
    first, second = read(path)
    assert texts(first) == ["Aspirin after a heart attack", "Pain is common."]
    assert [first[key] for key in ("pmid", "doi", "year", "headings")] == [
        11,
        "10.1000/abc",
        2002,
        [],
    ]
    assert (second["pmid"], second["own_id"]) == (None, "x7")
    headings = read(path, columns={"mesh": ["KW"]})[0]["headings"]
    assert [heading["name"] for heading in headings] == ["Aspirin", "Asthma"]


@pytest.mark.parametrize("content", [MEDLINE, RIS], ids=["medline", "ris"])
def test_line_ends_and_chunks_change_nothing(write, monkeypatch, content):
    whole = read(write("a", content))
    monkeypatch.setattr(tagged, "CHUNK_BYTES", 7)
    assert read(write("b", "\ufeff" + content.replace("\n", "\r\n"))) == whole
    assert read(write("c", content.replace("AB  - ", "AB\xa0 \u2013 "))) == whole


@pytest.mark.parametrize(
    "parts",
    [
        ('{"pmid": 1, "title": "One"}\n', '{"pmid": 2, "title": "Two"}\n'),
        ("1|t|One\n1|a|Text\n\n", "2|t|Two\n2|a|Text\n"),
        ("One\t<http://example.org/1>\n", "Two\t<http://example.org/2>\n"),
        ("title,pmid\nOne,1\n", '"Two, or three",2\n'),
    ],
    ids=["json lines", "pubtator", "short texts", "csv"],
)
def test_files_joined_with_their_byte_order_marks_are_read_whole(write, parts):
    clean = read(write("a", "".join(parts)))
    assert len(clean) == 2
    assert read(write("b", "".join(f"\ufeff{part}" for part in parts))) == clean


@pytest.mark.parametrize(
    "content",
    [
        "1200|t|Gout|\n1200|a|It hurts. Diet helps.|\n",
        "1.200E+03|t|Gout\n1200|a|It hurts. Diet helps.\n",
        "1200|t|Gout\n\uff11\uff12\uff10\uff10|a|It hurts. Diet helps.\n",
        "1200|t|Gout\n1200|a|It hurts.\n1200|a|Diet helps.\n",
    ],
)
def test_pubtator_as_people_save_it(write, content):
    (record,) = read(write("a.txt", content))
    assert (record["pmid"], texts(record)) == (1200, ["Gout", "It hurts. Diet helps."])


def test_each_title_in_pubtator_begins_a_record(write):
    records = read(write("a.txt", "x|t|Gout\nx|t|Sleep\nx|a|It helps.\ny|a|Eat less.\ny|t|Diet\n"))
    expected = [["Gout"], ["Sleep", "It helps."], ["Diet", "Eat less."]]
    assert [texts(record) for record in records] == expected


def test_a_table_with_a_column_of_t_is_no_pubtator(write):
    records = read(write("a.txt", "pmid|open|title\n1|t|Gout\n2|t|Sleep\n"))
    assert [texts(record) for record in records] == [["Gout"], ["Sleep"]]


@pytest.mark.parametrize("chunk_bytes", [13, 1000])
@pytest.mark.parametrize(
    "layout",
    [
        lambda: json.dumps(BIOASQ),
        lambda: json.dumps({"articles": BIOASQ}) + "\n",
        lambda: json.dumps({"meta": {"count": 1234567}, "results": BIOASQ, "next": 2}, indent=1),
        lambda: "{'articles'=[\n" + "".join(f"{json.dumps(entry)},\n" for entry in BIOASQ) + "]}",
        lambda: "".join(json.dumps(entry, indent=2) for entry in BIOASQ),
        lambda: "".join(json.dumps({"resultList": {"result": [entry]}}) for entry in BIOASQ),
    ],
)
def test_json_in_any_layout(write, monkeypatch, layout, chunk_bytes):
    monkeypatch.setattr(json_document, "CHUNK_BYTES", chunk_bytes)
    records = read(write("a.json", layout()))
    assert [(r["pmid"], r["year"], texts(r), len(r["headings"])) for r in records] == [
        (11, 2002, ["One", "Té}]xt."], 1),
        (12, None, ["Two", "More."], 0),
    ]


def test_json_keys_can_be_chosen(write):
    entries = [{"name": "T", "body": {"aims": "A"}, "end": "E"}, {"name": "U"}]
    path = write("a.jsonl", "\n".join(map(json.dumps, entries)))
    records = read(path, columns={"title": ["Name"], "abstract": ["body.aims", "end"]})
    assert [*map(texts, records)] == [["T", "A", "E"], ["U"]]
    assert "found: name, body, end" in fault(path)
    assert "abstract=nil" in fault(path, columns={"title": ["name"], "abstract": ["nil"]})


def wrapped_in_lists(value):
    if isinstance(value, dict):
        return [{key: wrapped_in_lists(inner) for key, inner in value.items()}]
    return [wrapped_in_lists(inner)[0] for inner in value] if isinstance(value, list) else [value]


@pytest.mark.parametrize("entry", [EUROPE_PMC, wrapped_in_lists(EUROPE_PMC)[0]])
def test_europe_pmc(write, entry):
    path = write("a.json", json.dumps({"hitCount": 1, "resultList": {"result": [entry]}}))
    (record,) = read(path)
    assert texts(record) == ["CD4+ cells", "P<0.05 and a>b.", "E. coli & rats."]
    assert (record["pmid"], record["year"], record["journal_id"]) == (11, 2002, "7506860")
    assert [(h["name"], h["is_major"]) for h in record["headings"]] == [("Lung", True)]
    assert record["authors"][0]["affiliations"] == ["Paris"]
    assert read(path, with_labels=False)[0]["headings"] == []


def test_openalex(write):
    (record,) = read(write("a.jsonl", json.dumps(OPENALEX)))
    assert texts(record) == ["Asthma in rats", "Old rats and rats"]
    assert (record["pmid"], record["pmcid"], record["own_id"]) == (11, "PMC25", "W7")
    (heading,) = record["headings"]
    assert [qualifier["name"] for qualifier in heading["qualifiers"]] == ["therapy", "blood"]


@pytest.mark.parametrize("title", ["Abstract", "[Asthma, in rats]", "PAR1, a receptor"])
def test_a_text_file_is_one_article(write, title):
    (record,) = read(write("paper 1.txt", f"{title}\r\n\r\nFirst, a\r\nline.\r\n\r\nSecond.\r\n"))
    assert (record["own_id"], texts(record)) == ("paper 1", [title, "First, a line.", "Second."])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.nbib", MEDLINE[: MEDLINE.index("JT ")], "line 2: the record is cut short"),
        ("a.nbib", MEDLINE.replace("PMID- 12\n", ""), "no PMID"),
        ("a.ris", RIS[: RIS.index("ID ")], "line 19"),
        ("a.json", json.dumps({"articles": BIOASQ})[:-2], "cut short"),
        ("a.json", json.dumps(BIOASQ, indent=1)[:-30], "cut short"),
        ("a.json", json.dumps({"title": "T", "aims": "word " * 80}), "abstract=aims"),
        ("a.json", '{"error": "API rate limit exceeded"}', "not a record"),
        ("a.json", json.dumps(OPENALEX | {"mesh": [1]}), "OpenAlex"),
        ("a.txt", "<!DOCTYPE html><html><body><p>Not found<br>", "web page"),
        ("a.txt", "404: Not Found", "failed download"),
        ("a.txt", "11\n12\n10.1000/abc\n", "list of identifiers"),
        ("a.txt", "1. J Tests.\n\nOne.\n\nPMID: 11\n\n2. J Tests.\n\nTwo.\n", "several records"),
        ("a.txt", MEDLINE[MEDLINE.index("TI ") : MEDLINE.index("SO ")], "a piece of"),
        ("a.txt", "name\tbody\n" + "One\tText\n" * 3, "found: name, body"),
        ("a.txt", "1.5 2.5\n3.5 4.5 -1\n", "mostly digits"),
        ("a.txt", b"caf\x81 au lait", "UTF-8"),
        ("a.txt", b"\x7fELF\x02\x01\x01\x00", "does not read"),
        ("a.txt", b"%PDF-1.7\nabc", "PDF"),
        ("a.xml", "<eSearchResult><Count>0</Count></eSearchResult>", "root <eSearchResult>"),
        ("a.py", "print('Some words')\n", "does not read"),
        ("a.xml", "Service unavailable, try later\n", "does not read"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_what_is_no_article_does_not_become_one(write, name, content, cause):
    assert cause in fault(write(name, content))


def test_every_format_gets_the_same_headings_and_scores(trained, write):
    names = {ui: name for ui, name, *_ in VOCABULARY}
    keys = ("pmid", "title", "abstract", "mesh")
    rows = [
        [record["pmid"], record["title"], record["abstract"], [names[ui] for ui in record["mesh"]]]
        for record in trained.test_records[:10]
    ]
    objects = [dict(zip(keys, row, strict=True)) for row in rows]
    contents = [
        json_lines(objects),
        workbook(Data=[keys, *([*row[:3], "; ".join(row[3])] for row in rows)]),
        "".join(
            f"PMID- {pmid}\nTI  - {title}\nAB  - {abstract}\nMH  - " + "\nMH  - ".join(mesh) + "\n"
            for pmid, title, abstract, mesh in rows
        ),
    ]
    paths = [write(f"input-{number}", content) for number, content in enumerate(contents)]
    first, *others = (trained.model.evaluate(path).to_dict() for path in paths)
    assert first["headings"]
    assert others == [first, first]


def test_an_unreadable_record_stops_a_prediction_rather_than_vanish(trained, write, cli):
    path = write("a.xml", article_set(article(1), article("none"), article(3)))
    status, out, err = cli("predict", path, *trained.options)
    assert (status, out) == (1, "")
    assert "a.xml: line 4" in err


def test_an_unknown_heading_is_counted_and_an_empty_table_is_no_corpus(write, cli):
    table = write("a.tsv", "\ufeffpmid\ttitle\tmesh\n1\tT\tasthma.; Nil\n")
    status, _, err = cli("ingest", write("mesh.xml", mesh_xml()), table)
    assert status == 0
    assert "1 heading name matched no descriptor (Nil)" in err
    empty = ("--warehouse", "empty.duckdb")
    assert "no records" in cli("ingest", write("b.csv", "pmid,title\n"), *empty).out
    assert cli("train", *empty).status == 1


def test_citation_pairs(warehouse, write, rows):
    for content in ("citing,referenced\n9,9\n", "Pairs\nReferenced;Citing;\r\n2;1;\r\n;;\r\n3;1;x"):
        warehouse.ingest(write("pairs.csv", content))
    assert rows("select citing_pmid, cited_pmid from citation_pairs") == [(1, 2), (1, 3)]
    assert "malformed" in fault(write("cut.csv", "citing,referenced\n1,2\n3,"))


def test_every_real_sample_loads(warehouse, rows, shared_data):
    samples = [path for path in (shared_data / "formats").iterdir() if "exports" not in path.name]
    report = warehouse.ingest(samples)
    assert (report.failures, report.rejections) == ([], [])
    counts = dict(
        rows("select format, count(*) from records join loads using (load_id) group by 1")
    )
    assert (counts["CSV or TSV"], counts["JSON Lines"]) == (310, 98 + 60)
    assert rows("select count(*) from concept_terms where source = 'HP' and is_preferred") == [
        (19034,)
    ]


def test_citation_pairs_add_what_a_reference_list_lacks(load, rows):
    load("citing,referenced\n1,2\n1,3\n1,4\n1,4\n9,1\n")
    load('{"pmid": 1, "title": "A", "references": [2]}\n{"pmid": 3, "title": "B"}\n')
    assert rows(
        "select citing_id, cited_id, cited_pmid from citations where reference_no is null "
        "order by 3"
    ) == [
        (1, 3, 3),
        (1, None, 4),
    ]
