"""The feature laboratory: its speed, and the default model beside the paper's best set-up.

`tables` runs the whole experiment and renews its tables in docs/. It takes the longest, because of
AdaBoost, and runs only when named; `svm-columns` times the experiment without AdaBoost.
"""

import json
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

import polars as pl
from sklearn.feature_extraction.text import CountVectorizer

import citemesh
from benchmarks.harness import CITEMESH, Run, parser, publish, timed
from citemesh.cli.commands.demo import demo_file
from citemesh.experiments.papers.feature_engineering.design import BEST
from citemesh.scoring.measures import macro_f

_OWN_FEATURE = """
select doc_id, stem as feature, 1 as value
from tokens
qualify position > max(position) over (partition by doc_id) - 20
"""
_PAGE = "results.md"


def speed(data: Path, folder: Path) -> None:
    store = _warehouse(folder / "1970s", data / "mesh", demo_file())
    (store.path.parent / "last_words.sql").write_text(_OWN_FEATURE)
    # Numba compiles its kernel once for each installation.
    _citemesh(store, "train", "--top", 1, "--where", "pmid % 300 = 1", "--model", "warm")
    train = ("train", "--top", 50, "--where", "abstract is not null and pmid % 5 != 0")
    baseline = _citemesh(store, *train, "--model", "a")
    own = _citemesh(store, *train, "--model", "b", "--features", "unigrams,last_words.sql")
    test = "abstract is not null and pmid % 5 = 0"
    compared = _citemesh(store, "compare", "a", "b", "--where", test)
    print(compared.output)

    where = "abstract is not null"
    texts = store.sql(f"select concat_ws(' ', title, abstract) from documents where {where}")
    vectoriser = CountVectorizer(
        binary=True,
        ngram_range=(1, 2),
        token_pattern=r"[^\W_]+",
        stop_words=store.sql("from stop_words").to_series().to_list(),
    )
    listed = texts.to_series().to_list()
    ours, our_count = _quickest(lambda: store.features("unigrams,bigrams", where).matrix.nnz)
    theirs, their_count = _quickest(lambda: vectoriser.fit_transform(listed).nnz)
    steps = (baseline.seconds, own.seconds, compared.seconds)
    rows = [
        ["Train the unigram baseline, top 50 headings", f"{baseline.seconds:.1f}"],
        ["Train with a new .sql file added", f"{own.seconds:.1f}"],
        ["Compare the two", f"{compared.seconds:.1f}"],
        ["**From the file to the verdict**", f"**{sum(steps):.1f}**"],
        [
            f"Unigram and bigram matrix of {len(listed):,} texts: {our_count:,} values",
            f"{ours:.2f}",
        ],
        [
            f"The same by `CountVectorizer`: {their_count:,} values",
            f"{theirs:.2f} ({theirs / ours:.1f} times as long)",
        ],
    ]
    publish("results.md", "speed", ["Job", "Seconds"], rows)


def default_model(data: Path, folder: Path) -> None:
    """On the experiment's own training and test documents."""
    store = _warehouse(folder / "abstracts", data / "mesh", data / "abstracts", data / "mti")
    main = """text_key not in (
        select text_key from documents semi join mti_suggestions using (doc_id))"""
    train = ("train", "--where", f"{main} and text_key % 3 != 0")
    _citemesh(store, *train, "--model", "paper", "--top", 50, "--features", ",".join(BEST))
    _citemesh(store, *train, "--model", "default")
    test = ("--where", f"{main} and text_key % 3 = 0")
    found = json.loads(
        _citemesh(store, "compare", "paper", "default", *test, "--format", "json").output
    )
    interval = "{gain:+.3f} ({low:+.3f} to {high:+.3f})".format(**found["micro_f"])
    by_heading = pl.DataFrame(found["by_heading"])
    rows = [
        [
            name,
            *(f"{scores[measure]:.3f}" for measure in ("precision", "recall", "f")),
            lead,
            f"{macro_f(by_heading[f'{side}_precision', f'{side}_recall'].to_numpy()):.3f}",
            f"{by_heading[f'{side}_f'].mean():.3f}",
        ]
        for name, scores, lead, side in zip(
            ("TIAB+bigram+all, SVM for F", "Default model"),
            found["scores"],
            ("", interval),
            ("first", "second"),
            strict=True,
        )
    ]
    header = ["Model", "Precision", "Recall", "Micro-F", "Lead (95% interval)"]
    header += ["The paper's F", "Mean heading F"]
    publish(_PAGE, "default-model", header, rows)


def svm_columns(data: Path, folder: Path) -> None:
    run, _ = _experiment(data, folder, "--set", "ada_rounds=0")
    publish(_PAGE, "time", ["Part", "Seconds"], [["All but AdaBoost", f"{run.seconds:.0f}"]])


def tables(data: Path, folder: Path) -> None:
    run, store = _experiment(data, folder)
    report = store.path.parent / "runs" / "feature-engineering"
    set_ups = pl.read_parquet(report / "all_scores.parquet")
    boosting = set_ups.filter(pl.col("learner").str.starts_with("adaboost"))["seconds"].sum()
    rows = [["All but AdaBoost", f"{run.seconds - boosting:.0f}"], ["AdaBoost", f"{boosting:.0f}"]]
    publish(_PAGE, "time", ["Part", "Seconds"], rows)
    publish_report(report)


def publish_report(report: Path) -> None:
    """Tables 2 to 6 with F alone, and the verdicts."""
    numbers = pl.read_parquet(report / "numbers.parquet").filter(
        pl.col("table") != "table_1", ~pl.col("column").is_in(["Precision", "Recall"])
    )
    halves = {"table_6a": "SVM for F", "table_6b": "Ada over"}
    numbers = numbers.with_columns(
        column=pl.col("table").replace_strict(halves, default=pl.col("column")),
        table=pl.col("table").str.strip_chars_end("ab"),
    )
    for (table,), cells in numbers.group_by("table"):
        shown = [
            ("n/a" if measured is None else f"{measured:.3f}")
            + (mark or "").replace("*", r"\*")
            + ("" if published is None else f" ({published:.3f})")
            for measured, published, mark in cells.select("measured", "published", "mark").rows()
        ]
        grid = cells.with_columns(shown=pl.Series(shown)).pivot(
            "column", index="row", values="shown"
        )
        publish(_PAGE, table, ["", *grid.columns[1:]], grid.rows())
    rows = [
        [conclusion, verdict, *map(_figure, figures)]
        for conclusion, verdict, *figures in pl.read_parquet(report / "conclusions.parquet").rows()
    ]
    publish(_PAGE, "conclusions", ["The paper's conclusion", "Here", "F", "Against", "p"], rows)


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:.3f}" if value >= 0.001 else "< 0.001"


def _experiment(data: Path, folder: Path, *options: str) -> tuple[Run, citemesh.Warehouse]:
    store = _warehouse(folder / "abstracts", data / "mesh", data / "abstracts", data / "mti")
    run = _citemesh(store, "experiment", "feature-engineering", *options)
    print(run.output)
    return run, store


@cache
def _warehouse(folder: Path, *files: Path) -> citemesh.Warehouse:
    store = citemesh.open_warehouse(folder / "citemesh.duckdb")
    store.ingest(files)
    return store


def _citemesh(store: citemesh.Warehouse, *arguments: object) -> Run:
    return timed(*CITEMESH, *arguments, "--warehouse", store.path, cwd=store.path.parent)


def _quickest(build: Callable[[], int]) -> tuple[float, int]:
    """The better of two runs, so that neither side pays for its imports."""
    runs = []
    for _ in range(2):
        started, count_values = time.perf_counter(), build()
        runs.append((time.perf_counter() - started, count_values))
    return min(runs)


if __name__ == "__main__":
    parts = {
        part.__name__.replace("_", "-"): part
        for part in (speed, default_model, svm_columns, tables)
    }
    arguments = parser(__doc__)
    arguments.add_argument("--only", nargs="+", choices=parts, default=[*parts][:3])
    chosen = arguments.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in chosen.only:
            parts[name](chosen.data.resolve(), Path(scratch))
