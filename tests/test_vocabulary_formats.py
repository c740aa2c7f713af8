"""SKOS, and Annif's vocabularies and corpora."""

import json
import tarfile

import pytest
from reading import fault, read, texts

from citemesh.readers.vocabulary_names import vocabulary_name

B = "http://birds.example/"
TURTLE = f"""# Birds.
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix dct: <http://purl.org/dc/terms/> .
@prefix : <{B}> .
:scheme a skos:ConceptScheme ; skos:prefLabel "All birds"@en .
:1 a skos:Concept ; skos:prefLabel "linnut"@fi, "birds"@en ; skos:narrower :2 ; skos:notation "5" .
:2 a skos:Concept ; skos:prefLabel "owls"@en-GB ; skos:altLabel "Strigiformes" ;
    skos:hiddenLabel "owels"@en ; skos:related :3 ; skos:scopeNote "By night."@en, "Yöllä."@fi .
:3 a skos:Concept ; skos:prefLabel "haukat"@fi ; skos:broader :1 .
:4 a skos:Concept ; skos:prefLabel "hooters"@en ; owl:deprecated true ; dct:isReplacedBy :2 .
"""


def converted(syntax):
    import pyoxigraph as rdf

    triples = rdf.parse(TURTLE, rdf.RdfFormat.TURTLE)
    return rdf.serialize(triples, format=getattr(rdf.RdfFormat, syntax))


def labels(record):
    return [heading["descriptor_ui"] or heading["name"] for heading in record["headings"]]


def test_skos(write):
    birds, owls, hawks, hooters = read(write("Birds-skos-2.1.ttl", TURTLE), "concept")
    assert (birds["source"], birds["name"], birds["notation"]) == ("birds", "birds", "5")
    assert birds["translations"] == [{"language": "fi", "label": "linnut", "is_preferred": True}]
    assert [(term["term"], term["is_synonym"]) for term in owls["terms"]] == [
        ("owls", True),
        ("Strigiformes", True),
        ("owels", False),
    ]
    assert owls["scope_note"] == "By night."
    assert [tuple(link.values()) for link in owls["links"]] == [
        ("parent", f"{B}1"),
        ("related", f"{B}3"),
    ]
    assert (hawks["name"], hawks["terms"], len(hawks["links"])) == ("haukat", [], 2)
    assert (hooters["is_current"], hooters["replaced_by"]) == (False, f"{B}2")


@pytest.mark.parametrize("syntax", ["N_TRIPLES", "RDF_XML"])
def test_each_syntax_gives_the_same_and_none_may_be_cut(write, syntax):
    content = converted(syntax)
    assert read(write("birds", content), "concept") == read(write("birds.ttl", TURTLE), "concept")
    assert "cut short" in fault(write("cut", content[:-25]))


def test_rdf_that_is_no_vocabulary(write):
    assert "no skos:Concept" in fault(write("a.nt", f'<{B}1> <{B}says> "hoot" .\n'))


def test_stw(shared_data):
    concepts = read(shared_data / "vocabularies" / "stw-skos.ttl.gz", "concept")
    (found,) = (entry for entry in concepts if entry["concept_id"].endswith("/10251-4"))
    assert (len(concepts), found["source"]) == (6244, "stw")
    assert found["concept_id"] == "http://zbw.eu/stw/descriptor/10251-4"
    assert found["translations"][0]["language"] == "de"


@pytest.mark.parametrize(
    "content",
    [
        f"<{B}1>\tbirds, wild\t5\n<{B}2>\towls",
        f"\ufeffMy birds\r\n\r\n{B}1\tbirds, wild\t5\r\n{B}2\towls\t\r\n",
        f'uri,notation,label_en\n{B}1,5,"birds, wild"\n{B}2,,owls\n',
        f"URI;Label_EN;Notation\n<{B}1>;birds, wild;5\n;;\n<{B}2>;owls;\n",
    ],
)
def test_a_vocabulary_as_a_table(write, content):
    concepts = read(write("birds.tsv", content), "concept")
    assert [(entry["concept_id"], entry["name"], entry["notation"]) for entry in concepts] == [
        (f"{B}1", "birds, wild", "5"),
        (f"{B}2", "owls", None),
    ]


def test_a_vocabulary_without_english_says_so(write, caplog):
    live, gone = read(write("v.csv", f"uri,label_fi\n{B}1,linnut\n{B}2,\n"), "concept")
    assert (live["name"], live["terms"], gone["is_current"]) == ("linnut", [], False)
    assert "no English label" in caplog.text


@pytest.mark.parametrize("layout", ["<{}>\tHumans\n", "uri,label_en,label_fi\n{},Humans,Ihmiset\n"])
def test_mesh_in_annifs_formats_is_mesh(write, layout):
    content = layout.format("http://id.nlm.nih.gov/mesh/D006801")
    (found,) = read(write("subjects.txt", content), "descriptor")
    assert (found["descriptor_ui"], found["name"]) == ("D006801", "Humans")


@pytest.mark.parametrize(
    ("file_name", "name"),
    [("yso-en.tsv.gz", "yso"), ("STW_9.06.rdf", "stw"), ("Our themes.csv", "our-themes")],
)
def test_a_vocabulary_is_named_after_its_file(file_name, name):
    assert vocabulary_name(file_name) == name


SUBJECTS = [{"uri": f"{B}1"}, {"uri": f"{B}2", "label": "owls"}]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", f'"Wise" owls, at night\t<{B}1> <{B}2>\n\nCrows\t\n'),
        ("a.tsv", f'"""Wise"" owls, at night"\t{B}1 {B}2\r\nCrows\t\r\n'),
        ("a.csv", f'text,subject_uris\n"""Wise"" owls, at night",<{B}1> {B}2\nCrows,\n'),
        (
            "a.jsonl",
            json.dumps({"text": '"Wise" owls, at night', "subjects": SUBJECTS})
            + '\n{"text": "Crows"}\n',
        ),
    ],
)
def test_short_texts_are_titles(write, name, content):
    owls, crows = read(write(name, content))
    assert (texts(owls), labels(owls)) == (['"Wise" owls, at night'], [f"{B}1", f"{B}2"])
    assert [section["part"] for section in crows["sections"]] == ["title"]
    assert labels(crows) == []


def test_a_bad_line_of_short_texts_is_rejected_alone(write):
    path = write("a.tsv", f"Owls\t<{B}2>\nno tab\nHawks\t<{B}3>\n")
    assert len(read(path)) == 2
    assert [entry["locator"] for entry in read(path, "rejection")] == ["row 2"]


def test_a_short_text_may_span_lines_or_open_a_quotation_that_it_never_closes(write):
    rows = f'"Owls\t<{B}2>\nCrows of 20"\t<{B}1>\n"Hawks\nby day"\t<{B}3>\n'
    found = [(" ".join(texts(r)).split(), labels(r)) for r in read(write("a.tsv", rows))]
    assert found == [
        (['"Owls'], [f"{B}2"]),
        (["Crows", "of", '20"'], [f"{B}1"]),
        (["Hawks", "by", "day"], [f"{B}3"]),
    ]


@pytest.mark.parametrize("is_packed", [False, True])
def test_texts_with_their_subjects_beside_them(write, tmp_path, is_packed):
    files = {
        "b.txt": "Hawks\n\nThey hunt by day.",
        "a.tsv": f"<{B}2>\towls\n<{B}1>\tbirds\n",
        "c.txt": "Crows",
        "b.key": "hawks\nbirds\n",
        "a.txt": "Owls\n\nThey hunt by night.",
    }
    with tarfile.open(tmp_path / "corpus.tar", "w") as archive:
        for name, content in files.items():
            archive.add(write(f"corpus/{name}", content), name)
    records = read(tmp_path / ("corpus.tar" if is_packed else "corpus"))
    assert {record["own_id"]: (texts(record)[0], labels(record)) for record in records} == {
        "a": ("Owls", [f"{B}2", f"{B}1"]),
        "b": ("Hawks", ["hawks", "birds"]),
        "c": ("Crows", []),
    }


def test_a_list_of_bare_uris_is_not_taken_for_broken_xml(write):
    assert "opens with a URI" in fault(write("a.tsv", "<http://x.org/1>\n<http://x.org/2>\n"))
