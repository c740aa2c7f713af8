import gzip
import os
import tarfile
import zipfile

import duckdb
import pytest
from corpus import VOCABULARY, article, article_set, deletion, json_lines, mesh_xml
from querying import answers
from test_identity import in_any_order, titles

import citemesh
from citemesh.store import warehouse_file
from citemesh.workflows.ingest import ingest

RELATIONS = ["sections", "paragraphs", "tokens", "headings", "citations"]


def snapshot(warehouse):
    documents = "select columns(lambda name: name not like '%record_id') from documents"
    queries = [documents, *(f"from {name}" for name in RELATIONS)]
    return answers(warehouse, *(f"{query} order by all" for query in queries))


def test_add_revise_delete_and_reload(warehouse, write, rows):
    first = write("1.xml", article_set(article(1, "Old", mesh=["D900003"], revised="2020-01-01")))
    second = write("2.xml", article_set(article(1, "New", mesh=["D900004"], revised="2021-01-01")))
    third = write("3.xml", article_set(deletion(1)))
    warehouse.ingest([first, second])
    assert rows("select title from documents") == [("New",)]
    assert rows("select term from tokens") == [("new",)]
    assert rows("select descriptor_ui from headings") == [("D900004",)]
    for paths in ([third], [first, second, third], [first]):
        warehouse.ingest(paths)
        assert snapshot(warehouse) == [[]] * 6
        assert rows("select count(*) from record_tokens") == [(0,)]


def test_order_of_arrival_does_not_matter(loaded, write):
    doi = '<ArticleIdList><ArticleId IdType="doi">10.1/A</ArticleId></ArticleIdList>'
    files = [
        write(
            "a.xml",
            article_set(article(1, "Old", revised="2020-01-01"), article(2, revised="2020-01-01")),
        ),
        write(
            "b.xml", article_set(article(1, "New", revised="2021-01-01", in_data=doi), deletion(2))
        ),
        write("c.jsonl", json_lines([{"doi": "10.1/a", "title": "Mine", "abstract": "Only here"}])),
    ]
    database = in_any_order(loaded, files)
    assert database.rows("select doc_id, title, abstract from documents") == [
        (1, "New", "Only here")
    ]
    assert database.rows("select position, term from tokens order by 1") == [
        (1, "new"),
        (2, "only"),
        (3, "here"),
    ]


def test_slices_and_batches_change_nothing(warehouse, tmp_path, write, monkeypatch):
    files = [write(f"{n}.xml", article_set(article(n, f"T{n}", "A b"), article(9))) for n in (3, 1)]
    warehouse.ingest(files)
    monkeypatch.setattr("citemesh.store.loading.SLICE_DOCUMENTS", 2)
    monkeypatch.setattr("citemesh.store.loading.STATEMENT_BYTES", 1)
    monkeypatch.setattr("citemesh.readers.units._FIRST_TASKS_CHUNKS", (1, 1))
    monkeypatch.setattr("citemesh.readers.text.CHUNK_BYTES", 1)
    sliced = citemesh.open_warehouse(tmp_path / "sliced.duckdb")
    sliced.ingest(files)
    assert snapshot(sliced) == snapshot(warehouse)


def test_a_pmid_returns_when_revised_after_its_deletion(load, rows):
    load(article_set(article(1, revised="2020-01-01")), article_set(deletion(1)))
    load(article_set(article(1, "Back", revised="2022-01-01")))
    assert rows("select title from documents") == [("Back",)]


def test_within_a_file_the_last_wins_and_the_highest_version(load, rows):
    load(
        article_set(article(1, "A"), article(1, "B"), article(2, "V2", version=2), article(2, "V1"))
    )
    assert rows("select title from documents order by pmid") == [("B",), ("V2",)]


def test_different_pmids_never_merge(load, rows):
    load(json_lines({"pmid": pmid, "doi": "10.1/x", "title": "T"} for pmid in (1, 2, None)))
    assert rows("select pmid from documents order by 1") == [(1,), (2,), (None,)]


def test_own_ids_are_scoped_by_file(warehouse, write, rows):
    for folder in "ab":
        warehouse.ingest(write(f"{folder}/x.jsonl", json_lines([{"id": 1, "title": folder}])))
    for title in ("edited", "a"):
        warehouse.ingest(write("a/x.jsonl", json_lines([{"id": 1, "title": title}])))
        assert set(rows("select own_id, title from documents")) == {("1", title), ("1", "b")}


def version(cells):
    """Rows as id:title:abstract, with a hyphen for a space."""
    rows = [[cell.replace("-", " ") or None for cell in row.split(":")] for row in cells.split()]
    return json_lines(dict(zip(["id", "title", "abstract"], row, strict=False)) for row in rows)


@pytest.mark.parametrize(
    ("before", "after", "kept", "pruned"),
    [
        ("1:A 2:B 3:C", "1:A 3:D", "A B D", "A D"),
        (":A :B :C", ":B :C :D", "A B C D", "B C D"),  # A rolling export.
        (":A", ":A:added", "A", "A"),
        (":A:one-two", "7:A:one-two", "A", "A"),
        (":Rtas:one-two-three-four", ":Rats:one-two-three-four", "Rats", "Rats"),
        (":A:one-two-three", ":A:four-five-six", "A A", "A"),  # Two editorials.
        (":C3:a-b-c-d-e-f-g-h-C3", ":C4:a-b-c-d-e-f-g-h-C4", "C3 C4", "C4"),  # Sister papers.
        (":A:one :A:one-two", ":A:one-two", "A A", "A"),  # An unchanged row rewords nothing.
        ("1:A:one-two", "2:A:one-two", "A A", "A"),
        ("1:A 2:B 3:C 4:D", "1:A 2:B 3::", "A B D", "A B D"),  # The rejected row leaves a doubt.
    ],
)
def test_only_prune_removes_what_a_file_lacks(loaded, write, before, after, kept, pruned):
    database = loaded([write("other.jsonl", version("1:Y 2:Z"))])
    ingest(database, [write("other.jsonl", version("1:Y")), write("mine.jsonl", version(before))])
    paths = [write("mine.jsonl", version(after))]
    count_absent = len(kept.split()) - len(pruned.split())
    assert ingest(database, paths).count_absent_records == count_absent
    assert " ".join(titles(database)) == f"{kept} Y Z"
    assert ingest(database, paths, prune=True).count_absent_records == count_absent
    assert " ".join(titles(database)) == f"{pruned} Y Z"


def test_a_file_that_fails_prunes_nothing(warehouse, write, rows):
    for cells in ("1:A 2:B", "1:A"):
        warehouse.ingest(write("mine.jsonl", version(cells)))
    assert warehouse.ingest(write("mine.jsonl", '{"title": "cut'), prune=True).failures
    assert rows("select title from documents order by 1") == [("A",), ("B",)]


def test_pruning_is_offered_and_unlinks_references(warehouse, write, rows, cli):
    cited = "<ArticleIdList><ArticleId IdType='pubmed'>2</ArticleId></ArticleIdList>"
    references = f"<ReferenceList><Reference>{cited}</Reference></ReferenceList>"
    cli("ingest", write("a.xml", article_set(article(1, in_data=references))))
    for pmids in ((2, 3), (3,)):
        path = write("mine.jsonl", json_lines({"pmid": pmid, "title": "T"} for pmid in pmids))
        said = cli("ingest", path).err
    assert "Kept 1 record that the files no longer hold; --prune" in said
    assert rows("select cited_id from citations") == [(2,)]
    assert "Removed 1 record" in cli("ingest", path, "--prune").err
    assert rows("select cited_id from citations") == [(None,)]
    assert rows("select pmid from documents order by 1") == [(1,), (3,)]


def test_of_two_files_of_the_user_the_later_saved_wins(warehouse, write, rows):
    older, newer = (write(name, json_lines([{"pmid": 1, "title": name}])) for name in ("z", "y"))
    os.utime(older, (1e9, 1e9))
    warehouse.ingest([newer, older])
    assert rows("select title from documents") == [("y",)]


def test_loading_twice_changes_nothing(warehouse, write, cli):
    path = write("a.xml", article_set(article(1, "T", "Some text", ["D900003"])))
    warehouse.ingest(path)
    before = snapshot(warehouse)
    assert "Skipped 1 file" in cli("ingest", path).out
    warehouse.ingest(write("a.xml.gz", gzip.compress(path.read_bytes())))
    assert snapshot(warehouse) == before


def many_articles(count):
    return article_set(
        *(article(pmid, f"T{pmid}", "word " * 200) for pmid in range(10, 10 + count))
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: many_articles(3)[:-30], "cut short"),
        (lambda: many_articles(9000)[:-30], "cut short or malformed at line 9002"),
        (lambda: gzip.compress(many_articles(300).encode())[:-200], "cut short"),
        (lambda: "<html><body>Not found</body></html>", "root <html>"),
        (lambda: "", "empty"),
        (lambda: b"\x89PNG\r\n\x1a\n\x00\x00", "does not read"),
        (lambda: '{"title": "ok"}\n{"title": "cut', "line 2"),
        (lambda: '{"title": {"en": "ok"}}', "nested dict"),
    ],
)
def test_a_bad_file_gets_one_line_and_changes_nothing(warehouse, load, write, cli, content, cause):
    load(article_set(article(1)))
    before = snapshot(warehouse), warehouse.status()
    status, _, err = cli("ingest", write("bad", content()))
    assert status == 1
    assert "bad: " in err.splitlines()[-1]
    assert cause in err.splitlines()[-1]
    assert (snapshot(warehouse), warehouse.status()) == before


def test_a_failed_first_ingest_leaves_no_warehouse(warehouse, write, cli):
    assert cli("ingest", write("bad.xml", "<PubmedArticleSet>")).status == 1
    assert "no such file" in cli("ingest missing.xml").err
    assert not warehouse.path.exists()


def test_a_large_file_is_parsed_by_workers(load, rows):
    load(many_articles(9000))
    assert rows("select count(*), count(distinct doc_id) from tokens") == [(9000 * 201, 9000)]


@pytest.mark.parametrize("packing", ["folder", "tar", "zip"])
def test_a_bad_member_is_recorded_and_the_rest_load(tmp_path, write, cli, rows, packing):
    members = [write("in/a.xml", article_set(article(1))), write("in/b.xml", "<PubmedArticleSet>")]
    path = tmp_path / "in"
    if packing == "tar":
        with tarfile.open(path := tmp_path / "in.tar.gz", "w:gz") as archive:
            archive.add(tmp_path / "in", "in")
    elif packing == "zip":
        with zipfile.ZipFile(path := tmp_path / "in.zip", "w") as archive:
            for member in members:
                archive.write(member, member.name)
    for _ in range(2):
        assert cli("ingest", path).status == 3
        assert rows("select pmid from documents") == [(1,)]
        assert rows("select path like '%b.xml' from rejections") == [(True,)]
    assert "b.xml" in cli("status").out


def test_records_that_cannot_be_kept_are_reported(warehouse, write, rows):
    records = [{"id": "a", "title": "Two."}, {"id": "a", "title": "Two"}, {"id": "b", "title": " "}]
    report = warehouse.ingest(write("x.jsonl", json_lines(records)))
    assert ["id a" in report.rejections[0], "id b" in report.rejections[1]] == [True, True]
    assert rows("select title from documents") == [("Two",)]


def test_heading_names_resolve_whenever_mesh_arrives(load, rows):
    load(json_lines([{"pmid": 1, "title": "T", "mesh": ["*heart ATTACK/blood", "d900003", "Nil"]}]))
    load(mesh_xml())
    assert rows("from headings order by 2") == [(1, "D900002", True), (1, "D900003", False)]
    assert rows("from unresolved_headings") == [("Nil", 1)]


def test_mesh_gives_trees_terms_and_relations(load, rows):
    load(mesh_xml())
    assert rows("select count(*) from descriptors") == [(len(VOCABULARY),)]
    assert rows("select tree_number from tree_numbers where descriptor_ui = 'D900001'") == [
        ("C14.280",)
    ]
    assert rows(
        "select term, is_preferred from concept_terms where concept_id = 'D900001' order by 1"
    ) == [
        ("Cardiac Diseases", False),
        ("Heart Diseases", True),
    ]
    assert rows("select concept_id, relation, related_id from concept_relations order by 1") == [
        ("D900001", "child", "D900002"),
        ("D900002", "parent", "D900001"),
    ]


def test_without_mesh_the_records_name_the_descriptors(load, rows):
    load(article_set(article(1, mesh=["D900003"])))
    assert rows("select descriptor_ui, name from descriptors") == [("D900003", "Asthma")]


def test_a_users_own_tables_survive_an_upgrade(warehouse, load, rows, monkeypatch):
    load(article_set(article(1)))
    with duckdb.connect(warehouse.path) as connection:
        connection.execute("create table mine as select 7; create view my_view as from documents")
    monkeypatch.setattr(warehouse_file, "_sql_digest", lambda: "other")
    load(article_set(article(2)))
    assert rows("select (from mine), (select count(*) from my_view)") == [(7, 2)]


def test_a_foreign_file_is_not_taken_for_a_warehouse(warehouse, write, cli):
    with duckdb.connect(warehouse.path) as connection:
        connection.execute("create table mine as select 7")
    path = write("a.xml", article_set(article(1)))
    assert "not a citemesh warehouse" in cli("ingest", path).err
    assert "cannot be opened" in cli("ingest", path, "--warehouse", path).err
