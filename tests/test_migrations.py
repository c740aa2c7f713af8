"""Upgrading the released warehouse of format 1, with today's steps and with invented later ones."""

import os
import subprocess
import sys
import tarfile
from pathlib import Path

import duckdb
import pytest
from corpus import article, article_set, json_lines
from stored_formats import SPECIMENS

import citemesh
from citemesh.store import migrations, sql_files, warehouse_file

LATER_STEPS = {
    "901_shouts": """
alter table documents add column if not exists shout varchar;
alter table documents add column if not exists stars integer default 3;
update documents
set shout = upper(without_sentinels(title));
""",
    "902_louder": """
update documents set shout = shout || '!';
alter table notes add column if not exists note varchar;
""",
}
LATER_DEFINITIONS = {
    "notes": "create table if not exists notes (doc_id bigint, note varchar);",
    "shouts": "create or replace view shouts as "
    "select shout, stars, note from documents left join notes using (doc_id) where own_id = 'x';",
}
INFO = "select value from warehouse_info where key = '{}'"


@pytest.fixture
def released(tmp_path, warehouse):
    with tarfile.open(SPECIMENS / "warehouse-1-model-1.txz") as archive:
        archive.extract("citemesh.duckdb", tmp_path, filter="data")
    return warehouse.path


def release_later(monkeypatch, steps):
    definitions = sql_files.warehouse() | LATER_DEFINITIONS
    steps = {**migrations.steps(), **steps}
    monkeypatch.setattr(
        sql_files,
        "warehouse",
        lambda *layers, now=sql_files.warehouse: now(*layers) if layers else definitions,
    )
    monkeypatch.setattr(migrations, "steps", lambda: steps)


def stored(path):
    with duckdb.connect(path, read_only=True) as connection:
        queries = ("from warehouse_info", "from loads", "from documents", "from users_view")
        return [connection.sql(f"{query} order by all").fetchall() for query in queries]


def test_readers_see_what_the_steps_will_leave(released, load, rows, monkeypatch):
    release_later(monkeypatch, LATER_STEPS)
    queries = ("from shouts", "from documents order by all", "from loads order by all")
    before = released.read_bytes()
    previewed = [rows(query) for query in queries]
    assert previewed[0] == [("NO IDENTIFIER!", 3, None)]
    with warehouse_file.reading(released) as database:
        assert database.rows("from shouts") == previewed[0]
    with warehouse_file.reading(released, only="from shouts") as database:
        assert database.rows("from shouts") == previewed[0]
        assert not database.rows("from duckdb_views() where temporary and view_name = 'tf_idf'")
    assert released.read_bytes() == before
    for digest in ("one", "another"):  # A step runs once, however often the views are renewed.
        monkeypatch.setattr(warehouse_file, "_sql_digest", digest.lower)
        with warehouse_file.writing(released):
            pass
        assert [rows(query) for query in queries] == previewed
    assert rows(INFO.format("format_version")) == [("2",)]
    assert rows(INFO.format("migrations"))[0][0].endswith("901_shouts 902_louder")
    monkeypatch.setattr(migrations, "steps", dict)
    with pytest.raises(citemesh.CitemeshError, match="newer citemesh"):
        rows("select 1")


def test_a_failing_step_undoes_all(released, load, monkeypatch):
    before = stored(released)
    release_later(monkeypatch, LATER_STEPS | {"903_fails": "select error('no luck');"})
    with pytest.raises(citemesh.CitemeshError, match="no luck"):
        load(article_set(article(700)))
    assert stored(released) == before


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("is_committed", [False, True])
def test_a_kill_leaves_the_old_format_or_the_new(released, load, rows, is_committed):
    script = f"""if True:
        import os, pathlib
        from citemesh.store import database, warehouse_file
        execute = database.Database.execute
        def execute_or_die(self, sql, parameters=None):
            if sql != "commit" or {is_committed}:
                execute(self, sql, parameters)
            if sql == "commit":
                os.kill(os.getpid(), 9)
        database.Database.execute = execute_or_die
        warehouse_file.writing(pathlib.Path("citemesh.duckdb")).__enter__()
    """
    documents = rows("from documents order by all")
    environment = os.environ | {"PYTHONPATH": str(Path(citemesh.__file__).parents[1])}
    assert subprocess.run([sys.executable, "-c", script], env=environment).returncode == -9
    assert rows(INFO.format("format_version")) == [("2" if is_committed else "1",)]
    assert rows("from documents order by all") == documents
    load(article_set(article(700)))
    assert rows("from documents where doc_id != 700 order by all") == documents


def test_a_users_macros_and_indexes_are_kept(released, load, rows, monkeypatch):
    with duckdb.connect(released) as connection:
        connection.execute("create macro shouts(x) as x + 1; create index mine on documents (year)")
    load(article_set(article(700)))
    release_later(monkeypatch, LATER_STEPS)
    with pytest.raises(citemesh.CitemeshError, match="`shouts`, which your own macro has"):
        load(article_set(article(701)))
    assert rows("select shouts(1), note from users_view") == [(2, "kept")]


@pytest.mark.parametrize("name", ["a.jsonl", "moved/a.jsonl"])
def test_newer_readers_read_a_file_again(warehouse, write, rows, name):
    content = json_lines([{"id": 1, "title": "Gout in miners", "year": 2001}])
    warehouse.ingest(write("a.jsonl", content))
    with duckdb.connect(warehouse.path) as connection:
        connection.execute("update loads set reader_version = 1; update records set year = 1")
    assert [warehouse.ingest(write(name, content)).count_files for _ in range(2)] == [1, 0]
    assert rows("select year from documents") == [(2001,)]
