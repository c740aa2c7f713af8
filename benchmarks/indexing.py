"""Accuracy and speed on the benchmarks "1970s" (beside Annif) and "MTI" (beside NLM's indexer)."""

import itertools
import tempfile
from collections.abc import Iterable
from pathlib import Path

import polars as pl

import citemesh
from benchmarks.annif import Annif
from benchmarks.harness import Run, parser, publish, run_citemesh, with_interval
from citemesh.cli.commands.demo import demo_file
from citemesh.scoring.measures import micro, tally
from citemesh.scoring.significance import paired_bootstrap

ACCURACY = ["System", "Precision", "Recall", "Micro-F", "citemesh's lead (95% interval)"]
TRAIN_1970S = "abstract is not null and pmid % 5 != 0"
TEST_1970S = "abstract is not null and pmid % 5 = 0 and doc_id in (select doc_id from headings)"
_MODELS = {
    "models/descriptors": ("citemesh `--descriptors-only`", "--descriptors-only"),
    "models/default": ("citemesh, with qualifiers and the rest",),
    "models/fast": ("citemesh `--descriptors-only --fast`", "--descriptors-only", "--fast"),
}


def seventies(data: Path, folder: Path) -> None:
    warehouse = citemesh.open_warehouse(folder / "citemesh.duckdb")
    ingest = run_citemesh(folder, "ingest", data / "mesh" / "desc2024.xml.gz", demo_file())
    trainings = {
        model: run_citemesh(folder, "train", "--where", TRAIN_1970S, *options, "--model", model)
        for model, (_, *options) in _MODELS.items()
    }
    texts = warehouse.sql(f"""
        select pmid, title, abstract, array(
            select descriptor_ui from headings where headings.doc_id = documents.doc_id
        ) as mesh
        from documents where {TEST_1970S}
    """)
    texts.write_ndjson(folder / "texts.jsonl")
    predictions = {
        model: run_citemesh(folder, "predict", "texts.jsonl", "-o", "out.jsonl", "--model", model)
        for model in _MODELS
    }

    annif = Annif(folder / "annif")
    annif.prepare(warehouse, TRAIN_1970S, TEST_1970S)
    vocabulary = annif.run("load-vocab mesh mesh.ttl")
    parabel = annif.run("train parabel train.tsv")
    ensemble = annif.train_ensemble()
    index = annif.run("index ensemble test --limit 30")

    model, fast = (citemesh.load_model(folder / name) for name in ("models/default", "models/fast"))
    evaluation = model.evaluate(warehouse, TEST_1970S)
    gold = evaluation.gold
    wider = warehouse.train("pmid % 5 != 0", folder / "models/all", descriptors_only=True)
    evaluations = {
        "citemesh": evaluation,
        "citemesh, text only": model.evaluate(folder / "texts.jsonl"),
        "citemesh `--fast`": fast.evaluate(warehouse, TEST_1970S),
        "citemesh, trained on titles without abstracts too": wider.evaluate(warehouse, TEST_1970S),
    }
    systems = {name: each.candidates.filter("is_suggested") for name, each in evaluations.items()}
    systems["Annif ensemble, at its best cut-off"] = at_best_cut_off(gold, annif.suggestions())
    publish("results.md", "1970s-accuracy", ACCURACY, accuracy_rows(gold, systems))
    rows = [
        _cost(name, [ingest, trainings[place]], predictions[place], len(texts), [folder / place])
        for place, (name, *_) in _MODELS.items()
    ] + [
        _cost("Annif ensemble", [vocabulary, *ensemble], index, len(texts), annif.model_folders()),
        [*training_cost("Annif Parabel alone", [vocabulary, parabel]), "", ""],
    ]
    header = ["System", "Load + train (s)", "Peak memory (MB)", "Documents a second", "Model (MB)"]
    publish("results.md", "1970s-speed", header, rows)
    print(f"shortlist recall {evaluation.metrics.overall['shortlist_recall']:.3f}")


def mti(data: Path, folder: Path) -> None:
    run_citemesh(
        folder, "ingest", data / "mesh" / "desc2024.xml.gz", demo_file(), data / "abstracts"
    )
    train = run_citemesh(folder, "train", "--where", "abstract is not null", "--descriptors-only")
    test_file = data / "mti" / "test.jsonl.gz"
    evaluation = citemesh.load_model(folder / "models" / "default").evaluate(test_file)
    warehouse = citemesh.open_warehouse(folder / "citemesh.duckdb")
    warehouse.ingest([test_file, data / "mti" / "mti-output.txt.gz"])
    systems = {
        "citemesh (the records hold text only)": evaluation.candidates.filter("is_suggested"),
        "MTI, check tags and top nine": warehouse.sql("from mti_suggestions where rank <= 9"),
    }
    publish("results.md", "mti-accuracy", ACCURACY, accuracy_rows(evaluation.gold, systems))
    print(train.output, f"{train.seconds:.0f} s, {train.peak_megabytes:.0f} MB")


def at_best_cut_off(
    gold: pl.DataFrame, ranked: pl.DataFrame, limits: Iterable[int] = (8, 10, 12, 14, 16, 20, 30)
) -> pl.DataFrame:
    """The limit and threshold are chosen on the test documents, which favours the peer."""
    choices = (
        ranked.filter(pl.col("rank") <= limit, pl.col("score") >= hundredths / 100)
        for limit, hundredths in itertools.product(limits, range(50))
    )
    return max(choices, key=lambda suggested: micro(tally(gold, suggested))["f"])


def accuracy_rows(gold: pl.DataFrame, systems: dict[str, pl.DataFrame]) -> Iterable[list[str]]:
    ours = next(iter(systems.values()))
    for name, suggested in systems.items():
        lead = paired_bootstrap(gold, suggested, ours)
        interval = with_interval(lead, 3)
        scores = (f"{score:.3f}" for score in micro(tally(gold, suggested)).values())
        yield [name, *scores, "" if suggested is ours else interval]


def training_cost(name: str, runs: list[Run]) -> list[str]:
    steps = " + ".join(f"{run.seconds:.1f}" for run in runs)
    seconds = f"{sum(run.seconds for run in runs):.1f} ({steps})"
    return [name, seconds, f"{max(run.peak_megabytes for run in runs):,.0f}"]


def _cost(name: str, runs: list[Run], predict: Run, count: int, folders: list[Path]) -> list[str]:
    size = sum(file.stat().st_size for folder in folders for file in folder.rglob("*"))
    return [*training_cost(name, runs), f"{count / predict.seconds:,.0f}", f"{size / 1e6:,.0f}"]


if __name__ == "__main__":
    benchmarks = {"1970s": seventies, "MTI": mti}
    options = parser(__doc__)
    options.add_argument("benchmark", choices=benchmarks)
    options.add_argument("--folder", type=Path, help="an empty one to fill and keep")
    arguments = options.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        benchmarks[arguments.benchmark](arguments.data.resolve(), arguments.folder or Path(scratch))
