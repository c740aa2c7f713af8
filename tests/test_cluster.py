"""A real Dask scheduler and two worker processes, on loopback."""

import json
import subprocess
import sys

import distributed
import polars as pl
import pytest
from articles import jats, section
from corpus import json_lines, labelled_records, mesh_xml

import citemesh
from citemesh.runtime import cluster
from citemesh.runtime.errors import CitemeshError
from citemesh.runtime.tasks import run_tasks
from citemesh.store import batches

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
RELATIONS = ("documents", "tokens", "headings", "citations", "citation_contexts", "words")


class Dask:
    def __init__(self, folder):
        self.folder, self.workers = folder, []
        file = folder / "scheduler.json"
        self.scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", file)
        self.client = distributed.Client(scheduler_file=str(file), set_as_default=False)
        self.address = self.client.scheduler.address

    def start(self, *arguments):
        command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK]
        quiet = subprocess.DEVNULL
        return subprocess.Popen(command, cwd=self.folder, stdout=quiet, stderr=quiet)

    def have_two_workers(self):
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        while len(self.workers) < 2:
            options = ("--no-nanny", "--nthreads", "1", "--local-directory", self.folder)
            self.workers.append(self.start("worker", self.address, *options))
        self.client.wait_for_workers(2, timeout=60)

    def count_tasks(self):
        """How many each living worker has finished."""
        return self.client.run(lambda dask_worker: dask_worker.state.executed_count)

    def killing(self, step):
        """A progress function that kills a worker when the first tasks of `step` are done."""
        self.have_two_workers()
        calls = []

        def progress(name, share=None):
            calls.extend([name] * (step in name))
            if len(calls) == 2:
                self.workers[0].kill()
                self.workers[0].wait()

        return progress

    def has_lost_a_worker(self):
        return [worker.poll() is None for worker in self.workers] == [False, True]


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    running = Dask(tmp_path_factory.mktemp("dask"))
    try:
        running.have_two_workers()
        yield running
    finally:
        running.client.close()
        for process in (*running.workers, running.scheduler):
            process.kill()
            process.wait()


def contents(model):
    [parts] = model.path.glob("parts-*")
    return {file.name: file.read_bytes() for file in parts.rglob("*") if file.is_file()}


def suggestions(predictions):
    return [record for batch in predictions for record in batch.records()]


def test_a_cluster_gives_the_same_results_though_workers_die(dask, write, tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "_BATCH_WORDS", 50 * batches._WORDS_PER_DOCUMENT)
    records = labelled_records(240)
    # Padded, so that the file is cut into many chunks.
    write("in/records.jsonl", "".join(f"{json.dumps(r)}{' ' * 50_000}\n" for r in records))
    write("in/mesh.xml", mesh_xml())
    for pmid in range(1, 200, 5):  # Each is cited from outside its own batch.
        remark = section("Discussion", f"Lung and insulin in case {pmid} [1].")
        write(f"in/citer-{pmid}.xml", jats(remark, [pmid], title=f"On {pmid}", pmid=1000 + pmid))
    alone, together = (citemesh.open_warehouse(tmp_path / name / "w.duckdb") for name in "ab")
    alone.ingest("in")
    expected = alone.train("pmid <= 200")
    assert expected.card["held_out"]["micro_f"] > 0.8

    with citemesh.using(scheduler=dask.address):
        report = together.ingest("in", progress=dask.killing("records.jsonl"))
        assert (report.failures, report.rejections) == ([], [])
        assert dask.has_lost_a_worker()
        for name in RELATIONS:
            query = f"select {'term, stem' if name == 'words' else '*'} from {name} order by all"
            assert together.sql(query).equals(alone.sql(query)), name
            assert len(together.sql(query))

        model = together.train("pmid <= 200", progress=dask.killing("Computing features"))
        assert dask.has_lost_a_worker()
        assert contents(model) == contents(expected)

        model, progress = model.with_contexts(together), dask.killing("Suggesting")
        stored = suggestions(model.predict_documents(together, "true", progress, explain=True))
        assert dask.has_lost_a_worker()
        from_file = suggestions(model.predict_files("in/records.jsonl"))
    expected = expected.with_contexts(alone)
    assert stored == suggestions(expected.predict_documents(alone, "true", explain=True))
    assert from_file == suggestions(expected.predict_files("in/records.jsonl"))
    together.ingest(write("later.jsonl", json_lines(labelled_records(1, 5000))))  # No lock is left.


@pytest.mark.parametrize(
    "line",
    [
        "train --learner svm-f --top 3 --model mine",
        "experiment feature-engineering --set top=2 --set ada_rounds=0 --fresh -o out",
        "experiment citation-contexts --set top=2 --fresh -o out",
    ],
)
def test_commands_hand_their_work_to_the_workers(dask, load, cli, tmp_path, line):
    dask.have_two_workers()
    remarks = section("Discussion", *(f"Case {pmid} of asthma [{pmid}]." for pmid in range(1, 81)))
    load(mesh_xml(), json_lines(labelled_records(80)), jats(remarks, range(1, 81), pmid=9000))
    numbers = tmp_path / "out" / "numbers.parquet"

    def outcome(*options):
        status, out, _ = cli(line, *options)
        assert status == 0
        return pl.read_parquet(numbers)["measured"].to_list() if numbers.exists() else out

    before = sum(dask.count_tasks().values())
    expected = outcome("--threads", "1")
    assert sum(dask.count_tasks().values()) == before
    assert outcome("--scheduler", dask.address) == expected
    assert sum(dask.count_tasks().values()) > before


def test_a_file_that_a_worker_cannot_see_is_named(dask, tmp_path):
    with citemesh.using(scheduler=dask.address), pytest.raises(CitemeshError, match="same path"):
        list(run_tasks(lambda path: path.read_text(), [tmp_path / "absent"]))


def test_a_worker_with_other_code_is_refused(dask, monkeypatch):
    monkeypatch.setattr(cluster, "code_fingerprint", lambda: __import__("os").getpid())
    with pytest.raises(CitemeshError, match="another version"):
        citemesh.using(scheduler=dask.address).__enter__()


def test_a_scheduler_that_is_not_there_or_has_no_workers(tmp_path, cli, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 1)
    idle = Dask(tmp_path)
    try:
        assert "has no workers" in cli("train --scheduler", idle.address).err
    finally:
        idle.client.close()
        idle.scheduler.kill()
        idle.scheduler.wait()
    assert "no Dask scheduler answers" in cli("train --scheduler", idle.address).err
