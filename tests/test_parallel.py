"""Where tasks run, and how long their workers live."""

import json
import os
import sys
import threading
import time

import psutil
import pytest
from corpus import labelled_records

import citemesh
from citemesh.runtime.tasks import keeping_workers, run_tasks
from citemesh.runtime.workers import Pool, Worker


@pytest.fixture(autouse=True)
def two_threads():
    with citemesh.using(threads=2):
        yield


def worker_ids():
    return set(run_tasks(lambda _: os.getpid(), range(8), kind="python"))


@pytest.mark.parametrize("kind", ["native", "python", "background", "network"])
def test_results_come_in_task_order(kind):
    assert list(run_tasks(abs, range(-30, 0), kind=kind)) == list(range(30, 0, -1))


def test_one_background_task_has_a_thread_of_its_own():
    assert [*run_tasks(lambda _: threading.get_ident(), [0], kind="background")] != [
        threading.get_ident()
    ]


def test_workers_end_with_their_call():
    ids = worker_ids()
    assert os.getpid() not in ids
    assert not any(map(psutil.pid_exists, ids))


def test_a_block_keeps_its_workers_and_an_inner_block_shares_them():
    with keeping_workers():
        ids = worker_ids()
        with keeping_workers():
            ids |= worker_ids()
        ids |= worker_ids()
        assert len(ids) <= 2 and all(map(psutil.pid_exists, ids))
    assert not any(map(psutil.pid_exists, ids))


def test_stopping_early_ends_workers_in_mid_task():
    results = run_tasks(lambda n: time.sleep(n) or os.getpid(), [0, 600, 600, 600], kind="python")
    worker_id = next(results)
    results.close()
    assert not psutil.pid_exists(worker_id)


def test_workers_import_only_what_they_are_told_to():
    def imported(_):
        return {"wave", "numpy", "citemesh.readers", "citemesh.store"} & sys.modules.keys()

    with keeping_workers(preload=["wave"]):
        assert list(run_tasks(imported, range(3), kind="python")) == [{"wave"}] * 3


def test_a_dead_worker_is_replaced():
    pool = Pool()
    with pytest.raises(citemesh.CitemeshError, match="a worker process died"):
        pool.call(os._exit, 1)
    assert pool.call(abs, -1) == 1
    pool.close()


def test_a_worker_leaves_standard_input_alone():
    worker = Worker()
    assert worker.call(lambda _: os.path.samestat(os.fstat(0), os.stat(os.devnull)), None)  # noqa: PTH116
    worker.stop()


def test_ingest_starts_its_workers_early_and_once(cli, write, monkeypatch):
    started = []
    monkeypatch.setattr(
        "citemesh.runtime.workers.Worker",
        lambda preload: started.append(preload) or Worker(preload),
    )
    for first in (100, 200):
        records = labelled_records(12, first_pmid=first)
        write(f"in/{first}.jsonl", "".join(f"{json.dumps(r)}{' ' * 10**6}\n" for r in records))
    assert "24 records from 2 files" in cli("ingest in --threads 2").out
    assert len(started) == 2 and all(started)
