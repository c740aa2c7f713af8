"""Keeping the text of only some records."""

import os

import pytest
from corpus import article, article_set, deletion, json_lines, labelled_records, mesh_xml
from test_ingest import snapshot

import citemesh
from citemesh.store import articles as stored_articles

HELD = """
    select pmid, title, abstract, is_stub, doc_id in (select doc_id from tokens),
        doc_id in (select doc_id from authors)
    from documents order by pmid
"""
AUTHOR = "<AuthorList><Author><LastName>Doe</LastName></Author></AuthorList>"


def paper(pmid, title="Title", revised="2020-01-01", cites=1, **more):
    link = f'<ArticleIdList><ArticleId IdType="pubmed">{cites}</ArticleId></ArticleIdList>'
    references = f"<ReferenceList><Reference>{link}</Reference></ReferenceList>"
    return article(
        pmid,
        title,
        "Text",
        ["D900003"],
        revised=revised,
        in_article=AUTHOR,
        in_data=references,
        **more,
    )


def whole(pmid, title="Title"):
    return pmid, title, "Text", False, True, True


def stub(pmid, title="Title"):
    return pmid, title, None, True, False, False


@pytest.fixture
def papers(write):
    return write("a.xml", article_set(paper(1, cites=2), paper(2), paper(3)))


def test_stubs_keep_headings_and_citations(cli, papers, rows, warehouse):
    assert cli("ingest --text-where 'pmid = 2'", papers).status == 0
    assert rows(HELD) == [stub(1), whole(2), stub(3)]
    assert rows("select doc_id from headings order by 1") == [(1,), (2,), (3,)]
    assert rows("select citing_id, cited_id from citations order by 1") == [(1, 2), (2, 1), (3, 1)]
    assert warehouse.status()["stubs_without_text"] == 2


def test_a_wider_load_adds_text_and_a_narrower_loses_none(warehouse, papers, rows, tmp_path):
    for condition, held in [
        ("false", [stub(1), stub(2), stub(3)]),
        ("pmid = 1", [whole(1), stub(2), stub(3)]),
        ("pmid = 2 and abstract = 'Text'", [whole(1), whole(2), stub(3)]),
        (None, [whole(1), whole(2), whole(3)]),
    ]:
        warehouse.ingest(papers, text_where=condition)
        assert rows(HELD) == held
    assert warehouse.ingest(papers, text_where="false").count_unchanged_files == 1
    direct = citemesh.open_warehouse(tmp_path / "direct.duckdb")
    direct.ingest(papers)
    assert snapshot(warehouse) == snapshot(direct)


def test_the_same_revision_from_another_file_adds_text(warehouse, papers, write, rows):
    warehouse.ingest(write("pubmed26n0001.xml", papers.read_bytes()), text_where="false")
    (located,) = stored_articles.locate(warehouse.path, [stored_articles.Article(1)])
    assert (located.doc_id, located.has_medline) == (1, False)
    os.utime(papers, (1e9, 1e9))
    warehouse.ingest(papers)
    assert rows(HELD) == [whole(1), whole(2), whole(3)]


def test_an_update_revises_both_kinds_and_keeps_text(warehouse, papers, write, rows):
    warehouse.ingest(papers, text_where="pmid = 1")
    revised = [paper(pmid, "New", "2021-01-01") for pmid in (1, 2, 4)]
    warehouse.ingest(write("b.xml", article_set(*revised, deletion(3))), text_where="pmid = 4")
    assert rows(HELD) == [whole(1, "New"), stub(2, "New"), whole(4, "New")]
    warehouse.ingest(write("c.xml", article_set(paper(1, "V2", version=2))), text_where="false")
    assert rows(HELD)[0] == whole(1, "V2")


def test_records_of_the_user(warehouse, write, rows):
    records = [{"id": "a", "abstract": "One"}, {"title": "Two", "year": 2020}, {"id": "blank"}]
    path = write("x.jsonl", json_lines(records))
    for condition in ("year = 2020", "false"):  # An unknown year does not meet the condition.
        (rejection,) = warehouse.ingest(path, text_where=condition).rejections
        assert "id blank" in rejection
        assert rows("select title, is_stub from documents order by 2") == [
            ("Two", False),
            (None, True),
        ]


def test_text_from_another_source_completes_a_stub(warehouse, papers, load, rows):
    warehouse.ingest(papers, text_where="false")
    load(json_lines([{"pmid": 1, "title": "Mine", "abstract": "Text"}, {"pmid": 2}]))
    assert rows(HELD)[:2] == [(1, "Mine", "Text", False, True, False), stub(2)]


def test_stubs_are_never_chosen(warehouse, write, cli, trained):
    files = write("mesh.xml", mesh_xml()), write("x.jsonl", json_lines(labelled_records(12)))
    warehouse.ingest(files, text_where="pmid > 10")
    predict = f"predict --format jsonl --model {trained.model.path.as_posix()} --where"
    assert len(cli(predict, "true").out.splitlines()) == 2
    for command in (predict, "train --where"):
        assert "10 documents chosen were loaded without" in cli(command, "pmid <= 10").err


@pytest.mark.parametrize(
    "condition", ["yaer > 1", "", "true; drop table x", "title::int = 1", "exists (from 'a.xml')"]
)
def test_a_bad_condition_gets_one_line(cli, papers, warehouse, condition):
    status, _, err = cli("ingest --text-where", condition, papers)
    assert (status, len(err.splitlines())) == (1, 1)
    assert "is not a condition on a record" in err
    assert not warehouse.path.exists()
