"""What the limits that bound a large training cost in accuracy, on the two real benchmarks."""

import tempfile
from dataclasses import replace
from pathlib import Path

import citemesh
from benchmarks.harness import parser, publish
from benchmarks.indexing import TEST_1970S, TRAIN_1970S
from citemesh.cli.commands.demo import demo_file
from citemesh.indexer.settings import Settings
from citemesh.lab.significance import paired_bootstrap
from citemesh.learners.svm import SvmSettings

_NONE = 10**9
UNLIMITED = Settings(
    **dict.fromkeys(("ranker_documents", "statistics_documents", "max_features"), _NONE),
    max_postings=_NONE,
    max_search_features=_NONE,
    svm=SvmSettings(base_weights=_NONE, max_examples=_NONE),
)


def lowered(count: int) -> Settings:
    """Most limits bind only on far larger sets. These make them bind on `count` documents."""
    limits = dict.fromkeys(("ranker_documents", "statistics_documents"), count // 2)
    limits["max_features"] = 10 * count
    return replace(Settings(), **limits, svm=SvmSettings(max_examples=count // 2))


def column(warehouse: citemesh.Warehouse, train: str, *test: object) -> list[str]:
    def evaluated(settings: Settings) -> tuple:
        model = warehouse.train(train, settings=settings)
        evaluation = model.evaluate(*test)
        return model.card, evaluation, evaluation.candidates.filter("is_suggested")

    card, exact, exact_suggestions = evaluated(UNLIMITED)
    cells = [f"{exact.metrics.overall['micro_f']:.4f}"]
    for settings in (Settings(), lowered(card["trained_on"]["count_documents"])):
        _, evaluation, suggestions = evaluated(settings)
        change = paired_bootstrap(exact.gold, exact_suggestions, suggestions)
        interval = f"{change.gain:+.4f}, {change.low:+.4f} to {change.high:+.4f}"
        cells.append(f"{evaluation.metrics.overall['micro_f']:.4f} ({interval})")
    return cells


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    with tempfile.TemporaryDirectory() as folder:
        warehouse = citemesh.open_warehouse(Path(folder, "citemesh.duckdb"))
        warehouse.ingest([data / "mesh", demo_file()])
        seventies = column(warehouse, TRAIN_1970S, warehouse, TEST_1970S)
        warehouse.ingest(data / "abstracts")
        mti = column(warehouse, "abstract is not null", data / "mti" / "test.jsonl.gz")
    rows = zip(("No limits", "Defaults", "Limits lowered"), seventies, mti, strict=True)
    publish("scale.md", "approximation", ["Micro-F", "1970s", "MTI"], rows)
