"""What the limits that bound a large training cost in accuracy, on the two real benchmarks."""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import polars as pl

import citemesh
from benchmarks.harness import parser, publish, with_interval
from benchmarks.indexing import TEST_1970S, TRAIN_1970S
from citemesh.cli.commands.demo import demo_file
from citemesh.indexer.settings import Settings
from citemesh.learners.svm import SvmSettings
from citemesh.scoring.significance import paired_bootstrap

# On 400 articles, the order in which the SVMs meet their examples moves F as much as a limit may.
SEEDS = range(3)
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


class Outcome(NamedTuple):
    """A heading counts once for each seed, so a document is resampled with all its runs."""

    gold: pl.DataFrame
    suggestions: pl.DataFrame
    f_scores: list[float]
    count_trained: int


def evaluated(
    warehouse: citemesh.Warehouse, train: str, test: tuple, settings: Settings
) -> Outcome:
    gold, suggestions, f_scores = [], [], []
    for seed in SEEDS:
        seeded = replace(settings, svm=replace(settings.svm, seed=seed))
        model = warehouse.train(train, settings=seeded, descriptors_only=True)
        evaluation = model.evaluate(*test)
        pair = ("doc_id", pl.col("descriptor_ui") + f"/{seed}")
        gold.append(evaluation.gold.select(pair))
        suggestions.append(evaluation.candidates.filter("is_suggested").select(pair))
        f_scores.append(evaluation.metrics.overall["micro_f"])
        print(f"seed {seed}: {f_scores[-1]:.4f}", flush=True)
    count_trained = model.card["trained_on"]["count_documents"]
    return Outcome(pl.concat(gold), pl.concat(suggestions), f_scores, count_trained)


def rows(name: str, warehouse: citemesh.Warehouse, train: str, *test: object) -> list[list[str]]:
    run = partial(evaluated, warehouse, train, test)
    exact = run(UNLIMITED)
    limited = {"Defaults": run(Settings()), "Lowered": run(lowered(exact.count_trained))}
    table = []
    for limits, outcome in ({"None": exact} | limited).items():
        change = paired_bootstrap(exact.gold, exact.suggestions, outcome.suggestions)
        interval = with_interval(change, 4)
        each = ", ".join(f"{f_score:.4f}" for f_score in outcome.f_scores)
        table.append([name, limits, f"{change.second:.4f}", interval * (limits in limited), each])
    return table


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    with tempfile.TemporaryDirectory() as folder:
        warehouse = citemesh.open_warehouse(Path(folder, "citemesh.duckdb"))
        warehouse.ingest([data / "mesh", demo_file()])
        table = rows("1970s", warehouse, TRAIN_1970S, warehouse, TEST_1970S)
        warehouse.ingest(data / "abstracts")
        table += rows("MTI", warehouse, "abstract is not null", data / "mti" / "test.jsonl.gz")
    header = ["Benchmark", "Limits", "Micro-F", "Change (95% interval)", "Each seed"]
    publish("results.md", "approximation", header, table)
