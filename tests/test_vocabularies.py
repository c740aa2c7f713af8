import gzip
import itertools

import pyarrow as pa
import pytest
from corpus import VOCABULARY, json_lines, mesh_xml
from querying import answers
from reading import fault

import citemesh
from citemesh.readers import columnar
from citemesh.store import sql_files
from citemesh.store.database import Database

# Asthma is renamed, Rats is dropped, and the term "Heart Attack" becomes a heading.
NEWER = [
    (
        ui,
        {"Asthma": "Wheezing Disease"}.get(name, name),
        tree,
        [t for t in terms if t != "Heart Attack"],
    )
    for ui, name, tree, terms in VOCABULARY
    if name != "Rats"
] + [("D900011", "Heart Attack", "C14.280.1", [])]
RELATIONS = ["descriptors", "tree_numbers", "concept_terms", "concept_relations"]


def names_csv(vocabulary):
    lines = (f'https://id.nlm.nih.gov/mesh/{ui},MeSH,"{name}"\n' for ui, name, _, _ in vocabulary)
    return "id,scheme,subject\n" + "".join(lines)


@pytest.mark.parametrize(
    ("name", "content"),
    [("desc2025.xml", mesh_xml), ("mesh2025.csv", names_csv), ("undated.xml", mesh_xml)],
)
def test_editions_load_in_any_order(tmp_path, write, name, content):
    record = {"pmid": 1, "title": "T", "mesh": ["Asthma", "Heart Attack", "Rats", "Diabetes"]}
    editions = [write("desc2024.xml", mesh_xml()), write(name, content(NEWER))]
    states = []
    for number, order in enumerate(itertools.permutations(editions)):
        warehouse = citemesh.open_warehouse(tmp_path / f"{number}.duckdb")
        warehouse.ingest([write("a.jsonl", json_lines([record])), order[0]])
        warehouse.ingest(order[1])
        states.append(answers(warehouse, *(f"from {name} order by all" for name in RELATIONS)))
    assert states[0] == states[1]
    assert warehouse.sql(
        "select descriptor_ui, name, is_current from headings "
        "join descriptors using (descriptor_ui) order by 1"
    ).rows() == [
        ("D900003", "Wheezing Disease", True),
        ("D900004", "Diabetes Mellitus", True),
        ("D900008", "Rats", False),
        ("D900011", "Heart Attack", True),
    ]
    assert ("D900003", "C08.127") in states[0][1]


def test_an_extract_retires_nothing(warehouse, write, rows):
    warehouse.ingest(
        [write("desc2024.xml", mesh_xml()), write("desc2025.xml", mesh_xml(NEWER[:3]))]
    )
    assert rows("select count(*) from descriptors where is_current") == [(len(VOCABULARY),)]
    assert rows("select name from descriptors where descriptor_ui = 'D900003'") == [
        ("Wheezing Disease",)
    ]


def test_a_list_of_topical_headings_spares_the_check_tags(warehouse, write, rows):
    older = mesh_xml().replace('"1"><DescriptorUI>D900008', '"3"><DescriptorUI>D900008')
    warehouse.ingest([write("desc2024.xml", older), write("mesh2025.csv", names_csv(NEWER))])
    assert rows("from descriptors where not is_current") == []


def test_a_table_of_suggestions_is_not_a_vocabulary(write):
    assert "further column 'score'" in fault(write("a.csv", "ui,name,score\nD900003,Mine,0.5\n"))


OBO = r"""format-version: 1.2
synonymtypedef: lay "lay term" EXACT
ontology: xo.obo

[Term]
id: XO:1
name: Root ! a comment

[Term]
id: XO:2
name: Asthma {source="x"}
synonym: "The \"wheeze\"!" EXACT []
synonym: "Cough" []
synonym: "Tight chest" RELATED lay [PMID:1]
xref: MESH:D900003 {source="y"}
is_a: XO:1 ! Root

[Term]
id: XO:3
name: Gone
is_obsolete: true

[Typedef]
id: part_of
name: part of
"""


def terms_of(source):
    return (
        "select concept_id, term, is_preferred, is_synonym from concept_terms "
        f"where source = '{source}' order by all"
    )


def links_of(source):
    return (
        "select concept_id, relation, related_id from concept_relations "
        f"where source = '{source}' order by all"
    )


def test_obo_and_its_next_release(load, rows):
    load(OBO)
    assert rows(terms_of("XO")) == [
        ("XO:1", "Root", True, True),
        ("XO:2", "Asthma", True, True),
        ("XO:2", "Cough", False, False),
        ("XO:2", 'The "wheeze"!', False, True),
        ("XO:2", "Tight chest", False, True),
    ]
    assert rows(links_of("XO")) == [
        ("XO:1", "child", "XO:2"),
        ("XO:2", "mapped_to", "D900003"),
        ("XO:2", "parent", "XO:1"),
    ]
    load("ontology: xo\n\n[Term]\nid: XO:1\nname: All\n\n[Term]\nid: XO:4\nname: New\n")
    assert [term for _, term, *_ in rows(terms_of("XO"))] == ["All", "New"]
    assert rows(links_of("XO")) == []


def supplement(names):
    records = "".join(
        f"<SupplementalRecord><SupplementalRecordUI>{ui}</SupplementalRecordUI>"
        f"<SupplementalRecordName><String>{name}</String></SupplementalRecordName>"
        "<HeadingMappedToList><HeadingMappedTo><DescriptorReferredTo>"
        "<DescriptorUI>*D900006</DescriptorUI>"
        "</DescriptorReferredTo></HeadingMappedTo></HeadingMappedToList></SupplementalRecord>"
        for ui, name in names.items()
    )
    return f"<SupplementalRecordSet>{records}</SupplementalRecordSet>"


def test_supplementary_concepts_map_to_descriptors(load, rows):
    load(supplement({"C1": "a", "C2": "b", "C3": "c"}), supplement({"C2": "renamed"}))
    assert [term for _, term, *_ in rows(terms_of("MeSH supplementary"))] == ["a", "renamed", "c"]
    assert rows(links_of("MeSH supplementary")) == [
        (ui, "mapped_to", "D900006") for ui in ("C1", "C2", "C3")
    ]


def atom(cui, name, lat="ENG", ts="S", sab="X", sdui="", suppress="N"):
    return f"{cui}|{lat}|{ts}|L1|PF|S1|Y|A1|||{sdui}|{sab}|SY|1|{name}|0|{suppress}||\n"


def link(cui1, rel, cui2, suppress="N"):
    return f"{cui1}|A1|AUI|{rel}|{cui2}|A2|AUI||R1||X|X|||{suppress}||\n"


MRCONSO = (
    atom("C0000001", "Asthma", ts="P", sab="MSH", sdui="D900003")
    + atom("C0000001", "Asthme", lat="FRE")
    + atom("C0000001", "Old", suppress="O")
    + atom("C0000001", "Asthma")
    + atom("C0000002", '"5 \\ NA', ts="P")
    + atom("C0000002", "NA")
)
MRREL = (
    link("C0000001", "PAR", "C0000002")
    + link("C0000001", "SY", "C0000001")
    + link("C0000001", "RO", "C0000002", suppress="Y")
    + link("C0000001", "RB", "C0000002")
    + link("C0000002", "CHD", "C0000001")
)


def write_release(write):
    for suffix, part in (("aa", MRCONSO[:100]), ("ab", MRCONSO[100:])):
        write(f"META/MRCONSO.RRF.{suffix}.gz", gzip.compress(part.encode()))
    write("META/MRREL.RRF", MRREL)
    write("META/MRSTY.RRF.gz", gzip.compress(b"C0000001|T047|B2|Disease or Syndrome|AT1||\n"))
    write("META/MRSAT.RRF", "C0000001|L1|S1|\n")
    return write("META/config.prop", "x=1\n").parent


@pytest.mark.parametrize("block_bytes", [10, 1 << 20])
def test_umls_in_split_parts(warehouse, write, rows, monkeypatch, block_bytes):
    monkeypatch.setattr(columnar, "BLOCK_BYTES", block_bytes)
    monkeypatch.setattr("citemesh.readers.units._SMALL_FILE_BYTES", block_bytes)
    monkeypatch.setattr("citemesh.store.loading.STATEMENT_BYTES", block_bytes)
    report = warehouse.ingest(write_release(write))
    assert (report.count_files, report.rejections) == (3, [])
    assert rows(terms_of("UMLS")) == [
        ("C0000001", "Asthma", True, True),
        ("C0000002", '"5 \\ NA', True, True),
        ("C0000002", "NA", False, True),
    ]
    assert rows(links_of("UMLS")) == [
        ("C0000001", "mapped_to", "D900003"),
        ("C0000001", "parent", "C0000002"),
        ("C0000001", "semantic_type", "Disease or Syndrome"),
        ("C0000002", "child", "C0000001"),
    ]


def test_each_umls_file_replaces_its_own_rows(warehouse, write, load, rows):
    warehouse.ingest(write_release(write))
    load(atom("C0000003", "New"), link("C0000003", "SY", "C0000001"))
    assert [term for _, term, *_ in rows(terms_of("UMLS"))] == ["New"]
    assert [relation for _, relation, _ in rows(links_of("UMLS"))] == ["semantic_type", "synonym"]


def test_a_missing_umls_part_is_named(write):
    folder = write_release(write)
    assert "cut short" in fault(folder / "MRCONSO.RRF.aa.gz")
    assert "part .aa is missing" in fault(folder / "MRCONSO.RRF.ab.gz")


def test_other_thesauri_reach_neither_labels_nor_the_model(warehouse, write, load, rows):
    load(mesh_xml(), json_lines([{"pmid": 1, "title": "T", "mesh": ["Cough"]}]))
    inputs = [sql_files.model("inputs")[name] for name in ("concept_terms", "concept_relations")]
    before = [*map(rows, inputs)]
    load(OBO, supplement({"C1": "Cough"}), MRCONSO, MRREL)
    assert [*map(rows, inputs)] == before
    assert rows("select name from unresolved_headings") == [("Cough",)]


def test_stored_rows_are_let_go_before_the_commit():
    with Database() as database, database.transaction():
        before = pa.total_allocated_bytes()
        with database.registered(
            incoming_citation_pair=pa.table({"pmid": pa.repeat(1, 1_000_000)})
        ):
            database.execute("create table kept as from incoming_citation_pair")
        assert pa.total_allocated_bytes() - before < 1_000_000
