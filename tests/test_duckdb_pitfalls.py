"""Faults that DuckDB's users have reported, ruled out for the warehouse."""

import json
import os
import re
import struct
import subprocess
import sys
from collections import Counter

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from cited_corpus import citing_article
from corpus import json_lines, labelled_records, mesh_xml
from querying import most_rows

import citemesh
from citemesh.store import sql_files, warehouse_file
from citemesh.store.database import Database
from citemesh.store.narrowing import _NARROWED, narrowed
from citemesh.workflows.ingest import ingest

ALL_SQL = {path: path.read_text("utf-8") for path in sql_files.SQL_ROOT.rglob("*.sql")}


def files_with(pattern):
    return [
        path.name
        for path, sql in ALL_SQL.items()
        if re.search(pattern, re.sub(r"--.*|'[^']*'", " ", sql), re.IGNORECASE)
    ]


def test_no_sql_leans_on_what_changes_between_releases():
    assert files_with(r"\btext_number\(")
    assert files_with(r"\bhash\(|\brandom\(|using\s+sample|tablesample") == []
    assert files_with(r"[(,]\s*(\w+|\([\w\s,]+\))\s*->\s") == []  # The old form of lambdas.


def test_no_query_opens_with_a_copy_of_a_whole_table():
    assert files_with(r"\bas\s*\(\s*select\s+\*\s+from\s+\w+\s*\)") == []


def test_a_window_over_lent_rows_sees_them_all():
    with Database() as database, database.registered(lent=pa.table({"key": [1, 1, 2]})):
        counts = database.rows("select count(*) over (partition by key) from lent order by 1")
    assert counts == [(1,), (2,), (2,)]


@pytest.fixture(scope="module")
def long_texts(tmp_path_factory):
    """200,000 words in four paragraphs, loaded with little memory and nowhere to spill."""
    file = tmp_path_factory.mktemp("long") / "long.jsonl"
    text = " ".join(f"word{number % 999}" for number in range(49_999))
    file.write_text(
        json_lines({"pmid": pmid, "abstract": "Words", "body": text} for pmid in range(1, 5))
    )
    with warehouse_file.in_memory() as database:
        database.execute("set threads = 2; set memory_limit = '250MB'; set temp_directory = ''")
        assert ingest(database, [file]).counts["record"] == 4
        yield database


@pytest.mark.parametrize("relation", ["tokens", "token_spans"])
def test_long_texts_are_not_copied_for_each_word(long_texts, relation):
    # A copy of its paragraph beside each word would take 80 GB.
    assert long_texts.rows(f"select count(*), max(position) from {relation}") == [(200_000, 50_000)]


@pytest.mark.parametrize("relation", ["tokens", "token_spans"])
def test_a_query_for_one_document_works_on_one_document(long_texts, relation):
    assert 50_000 <= most_rows(long_texts, f"select * from {relation} where doc_id = 2") < 150_000


@pytest.fixture(scope="module")
def ring(tmp_path_factory):
    """Forty labelled articles with authors, each of which cites the next, and by iCite two more."""
    folder, pmids = tmp_path_factory.mktemp("ring"), range(1, 41)
    author = (
        '<contrib contrib-type="author"><name><surname>A</surname></name><aff>B</aff></contrib>'
    )
    for pmid in pmids:
        article = citing_article(pmid, pmid % 40 + 1)
        front = f"<contrib-group>{author}</contrib-group><pub-date>"
        (folder / f"{pmid}.xml").write_text(article.replace("<pub-date>", front))
    labelled = ({"pmid": pmid, "title": "A later study", "mesh": ["D001249"]} for pmid in pmids)
    (folder / "labels.jsonl").write_text(json_lines(labelled))
    pairs = (f"{pmid},{(pmid + step) % 40 + 1}\n" for pmid in pmids for step in (1, 2))
    (folder / "icite.csv").write_text(f"citing,referenced\n{''.join(pairs)}")
    with warehouse_file.in_memory() as database:
        assert ingest(database, [folder]).failures == []
        yield database


@pytest.mark.parametrize("view", sorted(_NARROWED))
def test_a_batch_joins_only_its_own_rows_though_its_ids_are_no_range(ring, view):
    of_cited = ("citation_contexts", "citation_mentions", "reference_contexts")
    key = "cited_id" if view in of_cited else "citing_id" if "citations" in view else "doc_id"
    query = f"from {view} where {key} in (from selected_documents)"
    ends = {"selected_documents": np.array([1, 40])}
    expected = ring.rows(query, **ends)
    assert expected and Counter(map(repr, ring.rows(narrowed(ring, query), **ends))) == Counter(
        map(repr, expected)
    )
    assert most_rows(ring, narrowed(ring, query), "JOIN", **ends) < len(expected) * 10


def test_one_document_s_subjects_need_no_other_s_ages(load, warehouse):
    load(json_lines({"pmid": pmid, "title": "A 58-year-old man"} for pmid in range(1, 1001)))
    with warehouse_file.reading(warehouse.path) as database:
        assert 0 < most_rows(database, "from stated_check_tags where doc_id = 2", "UNNEST") < 1000


def test_the_storage_version_is_pinned(load, rows):
    load(mesh_xml())
    [(tags,)] = rows("select tags::varchar from duckdb_databases() where path is not null")
    assert "storage_version=v1.4.0" in tags


def test_a_file_in_a_newer_storage_format_is_refused(load, warehouse, cli):
    load(mesh_xml())
    with warehouse.path.open("r+b") as file:
        # The header: its checksum, "DUCK", the storage version, and more.
        header = b"DUCK" + (500).to_bytes(8, "little") + file.read(4096)[20:]
        checksum = 5381
        for (word,) in struct.iter_unpack("<Q", header):
            checksum ^= word * 0xBF58476D1CE4E5B9 % 2**64
        file.seek(0)
        file.write(checksum.to_bytes(8, "little") + header)
    assert "written by a newer citemesh or DuckDB" in cli("status").err


OLD_CLIENT = """
import json, duckdb
client = duckdb.connect("shared.duckdb", read_only=True)
counts = {}
for (name,) in client.sql("show tables").fetchall():
    try:
        counts[name] = len(client.sql(f"from {name}").fetchall())
    except duckdb.Error as error:
        counts[name] = str(error).splitlines()[0]
print(json.dumps([duckdb.__version__, counts]))
"""


@pytest.mark.skipif(
    "CITEMESH_OLD_DUCKDB" not in os.environ,
    reason="needs CITEMESH_OLD_DUCKDB, a folder with DuckDB 1.4, which `make test` installs",
)
def test_duckdb_1_4_finds_as_many_rows_in_every_relation(tmp_path, write):
    warehouse = citemesh.open_warehouse(tmp_path / "shared.duckdb")
    texts = [mesh_xml(), json_lines(labelled_records(5)), citing_article(900, 1)]
    warehouse.ingest([write(f"input-{number}", text) for number, text in enumerate(texts)])
    environment = {**os.environ, "PYTHONPATH": os.environ["CITEMESH_OLD_DUCKDB"]}
    output = subprocess.check_output([sys.executable, "-c", OLD_CLIENT], env=environment)
    version, counts = json.loads(output)
    assert version.startswith("1.4.")
    assert (counts["documents"], counts["citation_passages"]) == (6, 2)
    with duckdb.connect(warehouse.path, read_only=True) as client:
        names = [name for (name,) in client.sql("show tables").fetchall()]
        assert counts == {name: len(client.sql(f"from {name}").fetchall()) for name in names}
