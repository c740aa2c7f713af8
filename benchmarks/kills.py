"""Kill ingests, migrations, trainings and reviews at random moments, and check what is left.

A trial fails by raising AssertionError. Most moments are uniform over the command's duration; the
rest are aimed at the few milliseconds in which the warehouse is made or the model is saved.
"""

import contextlib
import multiprocessing
import random
import re
import shutil
import subprocess
import tarfile
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing.connection import Connection
from pathlib import Path

import citemesh
from benchmarks import harness
from citemesh.api.reviews import open_reviews
from citemesh.store import warehouse_file

_PUBLIC = ("documents", "paragraphs", "tokens", "headings", "citations", "concept_terms")
# Statistics are stored after the files, and count only while they are current.
_TABLES = "select table_name from duckdb_tables() where table_name not like 'stored%' order by all"
_TEXT = "Aspirin after myocardial infarction in women with diabetes and asthma"
_OLD_FORMAT = harness.ROOT / "tests" / "specimens" / "warehouse-1-model-1.txz"


def kill(
    arguments: Sequence[object], seconds: float, after: tuple[Path, str] | None = None
) -> bool:
    """Kill a command so long after its start, or after a new file matches a pattern in a folder.

    Returns False if it had ended by then.
    """
    command = [*harness.CITEMESH, *map(str, arguments)]
    earlier = set(after[0].glob(after[1])) if after else set()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        while after and set(after[0].glob(after[1])) <= earlier and process.poll() is None:
            time.sleep(0.001)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(seconds)
        process.kill()
        # Workers share the parent's standard error, so it ends only when the last of them has.
        complaints = process.communicate(timeout=20)[1].decode()
    assert not re.search("Traceback|Warning|leak|error", complaints), complaints
    return process.returncode != 0


def fingerprint(path: Path) -> list[object]:
    """Each table's size and each public relation's checksum; empty if nothing is loaded."""
    with contextlib.suppress(warehouse_file.NoWarehouseError), warehouse_file.reading(path) as held:
        tables = held.rows(_TABLES)
        if held.value("select count(*) from loads"):
            return [
                *(held.value("select count(*) from query_table(?)", table) for table in tables),
                *(held.value("select sum(hash(t)) from query_table(?) t", [n]) for n in _PUBLIC),
            ]
    return []


def ingest_trials(folder: Path, files: Sequence[Path], count: int, seed: int) -> Counter[str]:
    rng, outcomes = random.Random(seed), Counter[str]()
    reference, started = folder / "reference.duckdb", folder / "started.duckdb"
    states: list[object] = [[]]
    for file in files:
        citemesh.open_warehouse(reference).ingest(file)
        states.append(fingerprint(reference))
        if file == files[0]:
            shutil.copy(reference, started)
    seconds = harness.timed(
        *harness.CITEMESH, "ingest", *files, "--warehouse", folder / "t"
    ).seconds
    while (number := outcomes.total()) < count:
        with tempfile.TemporaryDirectory(dir=folder) as place:
            path = Path(place, "citemesh.duckdb")
            command = ["ingest", *files, "--warehouse", path]
            if count_before := number % 2:
                shutil.copy(started, path)
            if number % 10 == 0:
                was_killed = kill(command, rng.uniform(0, 0.03), (path.parent, "*"))
            else:
                was_killed = kill(command, rng.uniform(0, seconds))
            if not was_killed:
                seconds *= 0.9
                continue
            state = fingerprint(path)
            assert state in states[count_before:], "the warehouse is between two inputs"
            citemesh.open_warehouse(path).ingest(files)
            assert fingerprint(path) == states[-1], "the second run did not finish the job"
            outcomes[f"{states.index(state)} of {len(files)} inputs"] += 1
    return outcomes


def migration_trials(folder: Path, file: Path, count: int, seed: int) -> Counter[str]:
    rng, outcomes = random.Random(seed), Counter[str]()
    with tarfile.open(_OLD_FORMAT) as archive:
        archive.extract("citemesh.duckdb", folder, filter="data")
    old, reference = folder / "citemesh.duckdb", folder / "reference.duckdb"
    states = {"the old format": fingerprint(old)}
    citemesh.open_warehouse(shutil.copy(old, reference)).ingest([])
    states["migrated"] = fingerprint(reference)
    command = ["ingest", file, "--warehouse"]
    seconds = harness.timed(*harness.CITEMESH, *command, shutil.copy(old, reference)).seconds
    states["migrated and loaded"] = fingerprint(reference)
    while outcomes.total() < count:
        with tempfile.TemporaryDirectory(dir=folder) as place:
            path = Path(shutil.copy(old, place))
            if kill([*command, path], rng.uniform(0, seconds)):
                found = fingerprint(path)
                left = [name for name, state in states.items() if state == found]
                assert left, "the warehouse is between two formats"
                citemesh.open_warehouse(path).ingest(file)
                assert fingerprint(path) == states["migrated and loaded"]
                outcomes[left[0]] += 1
    return outcomes


def _review_without_end(warehouse: Path, batch: int, confirmations: Connection) -> None:
    """Each step accepts, or rejects, all the record's headings, by whether its version is even."""
    reviews = open_reviews(warehouse)
    record = reviews.record(batch, 1)
    while True:
        status = "accepted" if record["version"] % 2 else "rejected"
        changes = [{"ui": heading["ui"], "status": status} for heading in record["headings"]]
        record = reviews.decide(batch, 1, record["version"], changes)
        confirmations.send(record["version"])


def review_trials(warehouse: Path, model: Path, count: int, seed: int) -> Counter[str]:
    rng, outcomes = random.Random(seed), Counter[str]()
    reviews, trained = open_reviews(warehouse), citemesh.load_model(model)
    (text := warehouse.with_name("text.txt")).write_text(_TEXT, "utf-8")
    batch = reviews.create_batch(text, trained)["id"]
    reviews.index_batch(batch, trained)
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["citemesh.api.reviews"])
    for _ in range(count):
        heard, told = processes.Pipe(duplex=False)
        reviewer = processes.Process(target=_review_without_end, args=(warehouse, batch, told))
        reviewer.start()
        told.close()
        assert heard.poll(60), "the reviewer made no decision"
        confirmed = heard.recv()
        time.sleep(rng.uniform(0, 0.03))
        reviewer.kill()
        reviewer.join()
        with heard, contextlib.suppress(EOFError):
            while True:
                confirmed = heard.recv()
        record = reviews.record(batch, 1)
        assert record["version"] - confirmed in (0, 1), "a confirmed decision was lost"
        status = "rejected" if record["version"] % 2 else "accepted"
        assert {heading["status"] for heading in record["headings"]} == {status}, "half a step"
        outcomes[
            "one step more" if record["version"] > confirmed else "all that was confirmed"
        ] += 1
    return outcomes


def training_trials(
    folder: Path, warehouse: Path, old_model: Path, where: str, count: int, seed: int
) -> Counter[str]:
    rng, outcomes = random.Random(seed), Counter[str]()
    command = ["train", "--where", where, "--warehouse", warehouse, "--model"]
    before = fingerprint(warehouse)
    seconds = harness.timed(*harness.CITEMESH, *command, folder / "new-model").seconds
    old, new = (citemesh.load_model(m).predict(_TEXT) for m in (old_model, folder / "new-model"))
    assert old != new
    while (number := outcomes.total()) < count:
        with tempfile.TemporaryDirectory(dir=folder) as place:
            model = Path(shutil.copytree(old_model, Path(place, "model")))
            if number % 2 == 0:
                was_killed = kill([*command, model], rng.uniform(0, 0.15), (model, "parts-*"))
            else:
                was_killed = kill([*command, model], rng.uniform(0, seconds))
            if not was_killed:
                seconds *= 0.9
                continue
            left = citemesh.load_model(model).predict(_TEXT)
            assert left in (old, new), "the model is neither the old one nor the new one"
            assert fingerprint(warehouse) == before, "training changed the warehouse"
            citemesh.open_warehouse(warehouse).train(where, model)
            assert citemesh.load_model(model).predict(_TEXT) == new
            assert len(list(model.glob("parts-*"))) == 1, "a half-written model was not removed"
            outcomes["the old model" if left == old else "the new model"] += 1
    return outcomes


def main() -> None:
    parser = harness.parser(__doc__)
    for name, count in {"ingests": 150, "migrations": 100, "trainings": 30, "reviews": 720}.items():
        parser.add_argument(f"--{name}", type=int, default=count)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    names = ("pubmed4.xml", "medsamp2014.xml.gz", "pubmedsample18n0001.xml.gz")
    files, seed = [options.data / "formats" / "pubmed-xml" / name for name in names], options.seed
    with tempfile.TemporaryDirectory() as place, ProcessPoolExecutor(2) as pool:
        folders = [Path(tempfile.mkdtemp(dir=place)) for _ in range(4)]
        store = citemesh.open_warehouse(folders[0] / "citemesh.duckdb")
        store.ingest(files)
        old = store.train("pmid % 4 = 1").path
        trials = {
            "`ingest`": (ingest_trials, folders[1], files, options.ingests),
            "`ingest` that migrates": (migration_trials, folders[2], files[0], options.migrations),
            "`train`": (
                training_trials,
                folders[0],
                store.path,
                old,
                "pmid % 4 = 2",
                options.trainings,
            ),
        }
        trials["Reviewing"] = (review_trials, folders[3] / "citemesh.duckdb", old, options.reviews)
        shutil.copy(store.path, folders[3])  # Or the trainings would find its reviews.
        running = {name: pool.submit(*trial, seed) for name, trial in trials.items()}
        outcomes = {}
        for name, future in running.items():
            outcomes[name] = future.result()
            print(name, dict(outcomes[name]), flush=True)
    rows = [
        (name, left.total(), "; ".join(f"{key}: {left[key]}" for key in sorted(left)))
        for name, left in outcomes.items()
    ]
    harness.publish("results.md", "kills", ("Job", "Kills", "What was left, whole"), rows)


if __name__ == "__main__":
    main()
