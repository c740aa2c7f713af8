"""What `train --embeddings` adds on the benchmark "1970s", and what it costs."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import citemesh
from benchmarks.harness import parser, publish, run_citemesh, with_interval
from benchmarks.indexing import TEST_1970S, TRAIN_1970S
from citemesh.cli.commands.demo import demo_file
from citemesh.scoring.significance import paired_bootstrap

_HEADER = ["Embeddings", "Train (s)", "Shortlist recall", "Micro-F", "Gain (95% interval)"]


def rows(data: Path, folder: Path) -> Iterator[list[str]]:
    warehouse = citemesh.open_warehouse(folder / "citemesh.duckdb")
    warehouse.ingest([data / "mesh", demo_file()])
    shutil.rmtree(folder / "embeddings", ignore_errors=True)
    suggested = []
    for name, options in {"Without": [], "With": ["--embeddings"]}.items():
        chosen = ("--where", TRAIN_1970S, "--descriptors-only", "--model", name, *options)
        training = run_citemesh(folder, "train", *chosen)
        scored = citemesh.load_model(folder / name).evaluate(warehouse, TEST_1970S)
        suggested.append(scored.candidates.filter("is_suggested"))
        change = paired_bootstrap(scored.gold, suggested[0], suggested[-1])
        yield [
            name,
            f"{training.seconds:.0f}",
            f"{scored.metrics.overall['shortlist_recall']:.3f}",
            f"{change.second:.3f}",
            with_interval(change, 3) if options else "",
        ]


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        publish("results.md", "embeddings", _HEADER, rows(data, Path(scratch)))
