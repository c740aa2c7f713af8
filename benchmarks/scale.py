"""Time and memory from 15,000 to a million synthetic records."""

import contextlib
import os
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import citemesh
from benchmarks.harness import CITEMESH, Run, parser, publish, timed
from benchmarks.synthetic import Recombiner

SIZES = (15_000, 150_000, 1_000_000)
_PREDICTED = 15_000
_UPDATED = 10_000  # Half revise records that are there, and half are new.
COUNTED_FAMILIES = ("stems", "stem_bigrams", "matched_descriptors")
# By what `train` says that it is doing.
_STEPS = {"Computing features": "features", "Training an SVM": "candidates and SVMs"}


def measure(corpus: Recombiner, data: Path, folder: Path, size: int, *options: str) -> list[str]:
    def run(*arguments: object, stderr: int | None = None) -> Run:
        place = ("--warehouse", home / "citemesh.duckdb")
        outcome = timed(*CITEMESH, *arguments, *options, *place, stderr=stderr)
        print(size, arguments[0], outcome[:4], flush=True)
        return outcome

    home, files = folder / str(size), folder / "corpus"
    shutil.rmtree(home, ignore_errors=True)
    records = corpus.write(files, size)
    unseen = corpus.write(files, _PREDICTED, first_pmid=40_000_001)
    update = corpus.write(files, _UPDATED, first_pmid=size - _UPDATED // 2 + 1)
    run("ingest", data / "mesh")
    ingest, steps = run("ingest", *records), Counter[str]()
    with _timing_steps(steps) as stderr:
        train = run("train", stderr=stderr)
    features = run("features", *COUNTED_FAMILIES, "--sample", 0)
    predictions = [run("predict", *unseen, "--output", home / f"{n}.jsonl") for n in range(3)]
    predict = sorted(predictions)[1]
    warehouse_bytes = (home / "citemesh.duckdb").stat().st_size
    model_bytes = sum(file.stat().st_size for file in (home / "models").rglob("*"))
    growth = citemesh.open_warehouse(home / "citemesh.duckdb").sql("""
        select (select count(*) from words), count(distinct descriptor_ui) as n from record_headings
    """)
    return [
        "{:,} / {:,}".format(*growth.row(0)),
        *_costs(ingest, size),
        f"{run('ingest', *update).seconds:.1f} s",
        *_costs(features, size),
        *_costs(train, size),
        " / ".join(f"{steps[step] / train.seconds:.0%}" for step in _STEPS.values()),
        f"{train.disk_megabytes / 1000:.1f} GB",
        *_costs(predict, _PREDICTED),
        f"{warehouse_bytes / 1e9:.2f} / {model_bytes / 1e9:.2f} GB",
    ]


@contextlib.contextmanager
def _timing_steps(seconds: Counter[str]) -> Iterator[int]:
    """A pipe for a command's progress. A step lasts until a line names another."""

    def follow() -> None:
        step, since = "", time.perf_counter()
        with os.fdopen(reading) as lines:
            for line in lines:
                print(line, end="", flush=True)
                seconds[step] += time.perf_counter() - since
                step = next((name for said, name in _STEPS.items() if line.startswith(said)), "")
                since = time.perf_counter()

    reading, writing = os.pipe()
    with ThreadPoolExecutor(1) as thread, os.fdopen(writing, "w"):
        thread.submit(follow)
        yield writing


def _costs(run: Run, count: int) -> list[str]:
    return [
        f"{run.seconds:,.0f} s, {1000 * run.seconds / count:.2f} ms a record",
        f"{run.peak_megabytes / 1000:.1f} ({run.private_megabytes / 1000:.1f}) GB",
    ]


_ROWS = (
    *("Distinct words / headings", "Ingest", "Ingest, memory"),
    f"Then an update of {_UPDATED:,} records",
    *("Counting features", "Counting, memory", "Training", "Training, memory"),
    *(f"Training, time for {' / '.join(_STEPS.values())}", "Training, disk"),
    *(f"Predicting {_PREDICTED:,}", "Predicting, memory", "Warehouse / model"),
)

if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--folder", type=Path, help="keep the corpus here (the run needs 40 GB)")
    options.add_argument("--memory", help="run the middle size alone, within this limit")
    arguments = options.parse_args()
    with tempfile.TemporaryDirectory(dir=".") as scratch:
        folder = arguments.folder or Path(scratch)
        place = (Recombiner(arguments.data, folder), arguments.data, folder)
        if arguments.memory:
            column = measure(*place, SIZES[1], "--memory", arguments.memory)
            name, columns = "scale-memory", {f"{SIZES[1]:,}, `--memory {arguments.memory}`": column}
        else:
            name, columns = "scale", {f"{size:,}": measure(*place, size) for size in SIZES}
    publish("results.md", name, ["Records", *columns], zip(_ROWS, *columns.values(), strict=True))
