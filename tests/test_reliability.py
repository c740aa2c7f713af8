"""Kills, full disks, rival writers, Ctrl-C and closed pipes."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import duckdb
import pytest
from corpus import article, article_set, mesh_xml

import citemesh
from benchmarks import harness, kills
from citemesh.model import folder
from citemesh.runtime import tasks as parallel
from citemesh.runtime.workers import Worker
from citemesh.store import sql_files, warehouse_file

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


def start(*arguments, **options):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*map(str, arguments)], **streams | options)


def large_file(count=1000, first_pmid=10):
    """Enough bytes for several workers, with few words to store."""
    padding = f"<!-- {'x' * 7000} -->"
    pmids = range(first_pmid, first_pmid + count)
    return article_set(*(article(n, f"T{n}", f"Text {n}", in_data=padding) for n in pmids))


def test_killed_ingests_lose_nothing(tmp_path, write):
    files = [write("mesh.xml", mesh_xml()), write("large.xml", large_file())]
    assert kills.ingest_trials(tmp_path, files, count=3, seed=0).total() == 3


@posix_only
@pytest.mark.parametrize(("last_call", "survivor"), [("os.fsync", "old"), ("shutil.rmtree", "new")])
def test_a_kill_while_saving_leaves_one_whole_model(trained, tmp_path, last_call, survivor):
    place = tmp_path / "model"
    shutil.copytree(trained.model.path, place)
    script = f"""if True:
        import os, pathlib, shutil
        from citemesh.model import folder
        model = folder.read_model(pathlib.Path("model"))
        model.card["age"] = "new"
        {last_call} = lambda *arguments, **options: os.kill(os.getpid(), 9)
        folder.save_model(model, pathlib.Path("model"))
    """
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    left = citemesh.load_model(place)
    assert left.card.get("age", "old") == survivor
    assert len(list(place.glob("parts-*"))) == 2
    folder.save_model(left.model, place)
    assert len(list(place.glob("parts-*"))) == 1


def test_a_model_replaced_while_it_is_read_is_read_again(trained, tmp_path, monkeypatch):
    model, place = trained.model.model, tmp_path / "model"
    folder.save_model(model, place)
    read = type(model).read

    def read_during_a_save(parts, card):
        monkeypatch.setattr(type(model), "read", read)
        folder.save_model(model, place)
        return read(parts, card)

    monkeypatch.setattr(type(model), "read", read_during_a_save)
    assert (place / citemesh.load_model(place).card["parts"]).is_dir()


@pytest.mark.parametrize("leftover", ["citemesh.duckdb", ".citemesh.duckdb.new"])
@pytest.mark.usefixtures("real_creation")
def test_what_a_kill_during_creation_leaves_is_no_obstacle(write, cli, load, rows, leftover):
    write(leftover, "" if leftover == "citemesh.duckdb" else "half a header")
    assert "there is no warehouse" in cli("status").err
    load(article_set(article(1)))
    assert rows("select pmid from documents") == [(1,)]


def test_a_worker_ends_with_its_parent_even_in_mid_task():
    script = """if True:
        import os, threading, time
        from citemesh.runtime.workers import Worker
        worker = Worker()
        worker.call(abs, 1)
        threading.Timer(0.1, os._exit, [0]).start()
        worker.call(time.sleep, 60)
    """
    # The worker shares the pipe of standard error, so this returns only once it has ended.
    assert start(sys.executable, "-c", script).communicate(timeout=30) == ("", "")


def test_a_workers_error_and_its_death_reach_the_caller():
    worker = Worker()
    with pytest.raises(ValueError, match="invalid literal"):
        worker.call(int, "x")
    with pytest.raises(citemesh.CitemeshError, match="a worker process died"):
        worker.call(os._exit, 1)
    assert list(parallel.run_tasks(abs, range(-20, 0), kind="python")) == list(range(20, 0, -1))


@contextlib.contextmanager
def files_limited_to(count_bytes):
    import resource

    earlier = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (count_bytes, earlier[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, earlier)


@posix_only
@pytest.mark.parametrize(("is_first_load", "limit"), [(True, 5000), (True, 2**17), (False, 2**17)])
@pytest.mark.usefixtures("real_creation")
def test_a_full_disk_keeps_the_last_good_state(warehouse, load, write, rows, is_first_load, limit):
    if not is_first_load:
        load(article_set(article(1)))
    before, file = kills.fingerprint(warehouse.path), write("large.xml", large_file())
    with pytest.raises(citemesh.CitemeshError, match="no room"), files_limited_to(limit):
        warehouse.ingest(file)
    assert kills.fingerprint(warehouse.path) == before
    warehouse.ingest(file)
    assert rows("select count(*) from documents where pmid > 1") == [(1000,)]


@posix_only
def test_a_full_disk_keeps_the_earlier_model(trained, tmp_path):
    place = shutil.copytree(trained.model.path, tmp_path / "model")
    before = sorted(place.rglob("*"))
    with pytest.raises(citemesh.CitemeshError, match="no room"), files_limited_to(3000):
        folder.save_model(trained.model.model, place)
    assert sorted(place.rglob("*")) == before
    assert citemesh.load_model(place).card == citemesh.load_model(trained.model.path).card


def test_writers_that_start_together_take_turns(write, rows):
    files = [write(f"{pmid}.xml", article_set(article(pmid))) for pmid in (1, 2)]
    files.append(write("bad.xml", "<html/>"))  # If it made the warehouse, it would remove it.
    script = """if True:
        from citemesh import cli
        from citemesh.store import warehouse_file
        warehouse_file.LOCK_PATIENCE_SECONDS = 300  # Enough on the busiest machine.
        cli.main()
    """
    writers = [start(sys.executable, "-c", script, "ingest", file) for file in files]
    outputs = [writer.communicate() for writer in writers]
    assert [writer.returncode for writer in writers] == [0, 0, 1], outputs
    assert rows("select pmid from documents order by 1") == [(1,), (2,)]


def test_a_reader_lets_in_readers_and_is_named_to_a_writer(load, write, cli, rows, monkeypatch):
    load(article_set(article(1)))
    monkeypatch.setattr(warehouse_file, "LOCK_PATIENCE_SECONDS", 0)
    script = (
        "import duckdb; c = duckdb.connect('citemesh.duckdb', True); print(flush=True); input()"
    )
    with start(sys.executable, "-c", script, stdin=subprocess.PIPE) as holder:
        holder.stdout.readline()
        assert rows("select pmid from documents") == [(1,)]
        refusal = cli("ingest", write("2.xml", article_set(article(2)))).err
        holder.communicate("\n")
    assert "is in use by" in refusal and f"PID {holder.pid}" in refusal


@posix_only
def test_ctrl_c_ends_an_ingest_with_one_line(write, warehouse, load, rows):
    load(article_set(article(1)))
    os.mkfifo("pipe")
    command = start(
        *(*harness.CITEMESH, "ingest", "pipe"),
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    Path("pipe").write_text(large_file(3000))  # Returns once the command is reading it.
    time.sleep(0.1)
    os.killpg(command.pid, signal.SIGINT)
    assert command.communicate(timeout=30) == (
        "",
        "Interrupted. Run the command again to finish the job.\n",
    )
    assert command.returncode == 130
    assert rows("select pmid from documents") == [(1,)]


@posix_only
@pytest.mark.parametrize("count_rows", [1, 100_000])
def test_a_closed_pipe_ends_without_a_word(trained, count_rows):
    query = f"from range({count_rows})"
    command = start(*harness.CITEMESH, "sql", query, "--format", "csv", *trained.options)
    command.stdout.close()
    assert command.stderr.read() == ""
    command.wait()


@pytest.fixture
def tamper(warehouse, load):
    load(article_set(article(1, "Two words")))

    def run(sql):
        with duckdb.connect(warehouse.path) as connection:
            connection.execute(sql)

    return run


def test_a_newer_warehouse_is_refused_and_left_alone(tamper, warehouse, cli, write):
    tamper("update warehouse_info set value = '99' where key = 'format_version'")
    before = warehouse.path.read_bytes()
    for line in ("status", "train", f"ingest {write('a.xml', article_set()).name}"):
        assert "written by a newer citemesh" in cli(line).err
    assert warehouse.path.read_bytes() == before


def test_views_of_another_release_are_not_used(tamper, warehouse, rows, load):
    tamper("""
        create or replace view tokens as select 'stale' as term;
        create or replace macro split_words(text) as ['stale'];
        drop view headings;
        drop table set_members;
        create view retired as select 1;
        update warehouse_info set value = 'other' where key = 'sql_digest';
        update warehouse_info set value = value || ' retired' where key = 'relations';
    """)
    before = warehouse.path.read_bytes()
    assert rows("select term from tokens order by position") == [("two",), ("words",)]
    assert rows("select split_words('A b')") == [(["a", "b"],)]
    assert rows("select count(*) from headings, document_sets") == [(0,)]
    assert warehouse.path.read_bytes() == before
    load(article_set(article(2)))
    stored = {name for (name,) in rows("select view_name from duckdb_views() where not temporary")}
    assert "headings" in stored and "retired" not in stored


def test_a_users_view_is_not_replaced_by_a_new_built_in_one(tamper, cli, write, monkeypatch):
    tamper("create view mine as select 7")
    definitions = sql_files.warehouse()
    definitions["mine"] = "create or replace view mine as select 8"
    with monkeypatch.context() as patch:
        patch.setattr(
            sql_files,
            "warehouse",
            lambda *layers, now=sql_files.warehouse: now(*layers) if layers else definitions,
        )
        assert "needs the name `mine`" in cli("ingest", write("2.xml", article_set())).err
    assert "7" in cli("sql 'from mine'").out
