"""Kill ingests and trainings at random moments, and check what each leaves behind.

A trial fails by raising AssertionError. Most moments are uniform over the command's duration; the
rest are aimed at the few milliseconds in which the warehouse is made or the model is saved.
"""

import contextlib
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import citemesh
from benchmarks import harness
from citemesh.store import warehouse_file

_PUBLIC = ("documents", "paragraphs", "tokens", "headings", "citations", "concept_terms")
_TEXT = "Aspirin after myocardial infarction in women with diabetes and asthma"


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
        tables = held.rows("select table_name from duckdb_tables() order by table_name")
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
            print(f"ingest: {dict(outcomes)}", file=sys.stderr)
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
            print(f"train: {dict(outcomes)}", file=sys.stderr)
    return outcomes


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--ingests", type=int, default=50)
    parser.add_argument("--trainings", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    names = ("abstracts/topics-2014.xml.gz", "formats/pubmed-xml", "abstracts/broad.xml.gz")
    files = [options.data / name for name in names]
    with tempfile.TemporaryDirectory() as place:
        folder = Path(place)
        ingests = ingest_trials(folder, files, options.ingests, options.seed)
        store = citemesh.open_warehouse(folder / "reference.duckdb")
        old_model = store.train("pmid % 40 = 1").path
        trainings = training_trials(
            folder, store.path, old_model, "pmid % 40 = 2", options.trainings, options.seed
        )
    rows = [
        (f"`{name}`", left.total(), "; ".join(f"{key}: {left[key]}" for key in sorted(left)))
        for name, left in (("ingest", ingests), ("train", trainings))
    ]
    harness.publish("results.md", "kills", ("Command", "Kills", "What was left, whole"), rows)


if __name__ == "__main__":
    main()
