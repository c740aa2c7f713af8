"""What `train --embeddings` adds on the benchmark "1970s", and what it costs."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import citemesh
from benchmarks.harness import parser, publish, run_citemesh, with_interval
from benchmarks.indexing import TEST_1970S, TRAIN_1970S
from citemesh.cli.commands.demo import demo_file
from citemesh.scoring.significance import paired_bootstrap

_HEADER = ["Embeddings", "Texts a second", "Shortlist recall", "Micro-F", "Gain (95% interval)"]
_TIMED_TEXTS = 1000


def rows(data: Path, folder: Path) -> Iterator[list[str]]:
    warehouse = citemesh.open_warehouse(folder / "citemesh.duckdb")
    warehouse.ingest([data / "mesh", demo_file()])
    texts = f"select title, abstract from documents where {TEST_1970S} order by text_key limit ?"
    warehouse.sql(texts, [_TIMED_TEXTS]).write_ndjson(folder / "texts.jsonl")
    suggested = []
    for name, is_on in {"Without": False, "With": True}.items():
        model = warehouse.train(TRAIN_1970S, folder / name, descriptors_only=True, embeddings=is_on)
        run = run_citemesh(folder, "predict", "texts.jsonl", "-o", "out.jsonl", "--model", name)
        scored = model.evaluate(warehouse, TEST_1970S)
        suggested.append(scored.candidates.filter("is_suggested"))
        change = paired_bootstrap(scored.gold, suggested[0], suggested[-1])
        yield [
            name,
            f"{_TIMED_TEXTS / run.seconds:.0f}",
            f"{scored.metrics.overall['shortlist_recall']:.3f}",
            f"{change.second:.3f}",
            with_interval(change, 3) if is_on else "",
        ]


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--folder", type=Path, help="keeps the warehouse and its vectors")
    arguments = options.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        table = rows(arguments.data.resolve(), arguments.folder or Path(scratch))
        publish("results.md", "embeddings", _HEADER, table)
