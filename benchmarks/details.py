"""The benchmark "Modern", and what MEDLINE records have besides headings, there and in "1970s"."""

import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import polars as pl

import citemesh
from benchmarks.blunders import count_blunders
from benchmarks.harness import parser, publish, run_citemesh
from benchmarks.indexing import TEST_1970S, TRAIN_1970S
from citemesh.cli.commands.demo import demo_file
from citemesh.scoring.details import KINDS, measure_details
from citemesh.scoring.measures import micro, tally
from citemesh.store import sql_files, warehouse_file

TEST_MODERN = (
    "pmid % 5 = 0 and abstract is not null and doc_id in (select doc_id from headings) and pmid in "
    "(select pmid from records inner join loads using (load_id) where path like '%records.xml.gz')"
)
TRAIN_MODERN = (
    f"abstract is not null and text_key not in (select text_key from documents where {TEST_MODERN})"
)
_HEADER = ["Benchmark", "Suggested", "Test documents", "Precision", "Recall", "Micro-F"]
_NAMES = "select concept_id, term from concept_terms where source = 'MeSH supplementary'"
_LONGEST_NAME = 8  # Words.


def modern_files(data: Path) -> list[Path]:
    return [data / "mesh", demo_file(), data / "abstracts", data / "more"]


def seventies(data: Path, folder: Path) -> Iterator[list[str]]:
    warehouse = citemesh.open_warehouse(folder / "1970s" / "citemesh.duckdb")
    warehouse.ingest([data / "mesh", demo_file()])
    details = warehouse.train(TRAIN_1970S).evaluate(warehouse, TEST_1970S).details
    for kind, measured in details.items():
        yield _row("1970s", KINDS[kind], measured)


def modern(data: Path, folder: Path) -> Iterator[list[str]]:
    warehouse = citemesh.open_warehouse(folder / "citemesh.duckdb")
    warehouse.ingest(modern_files(data))
    texts = warehouse.sql(f"select pmid, title, abstract from documents where {TEST_MODERN}")
    texts.write_ndjson(folder / "texts.jsonl")
    publish("results.md", "details-cost", ["Model", "Train (s)", "Predict (s)"], _costs(folder))
    blunders = count_blunders(warehouse, folder / "default.jsonl")
    publish("results.md", "blunders", ["Blunder", "Seen"], blunders.items())

    pmids = texts["pmid"].cast(pl.Int64)
    model = citemesh.load_model(warehouse=warehouse.path)
    batches = [*model.predict_files(folder / "texts.jsonl")]
    by_pmid = pl.lit(pmids).gather(pl.col("doc_id") - 1).alias("doc_id")
    headings = pl.concat(batch.suggestions for batch in batches).with_columns(by_pmid)
    details = pl.concat(batch.details for batch in batches).with_columns(by_pmid)
    with warehouse_file.reading(warehouse.path) as database:
        script = sql_files.script("evaluation/selected_details")
        gold = database.frame(script, selected_documents=pmids.to_numpy())
    assigned = warehouse.sql("from headings where list_contains(?, doc_id)", [pmids.to_list()])
    scores = micro(tally(assigned, headings)).values()
    yield ["Modern", "headings", f"{len(texts):,}", *(f"{score:.3f}" for score in scores)]
    for kind, measured in measure_details(gold, details.filter("is_suggested"), KINDS).items():
        yield _row("Modern", KINDS[kind], measured)
    yield _row("Modern", "the same, by a dictionary", _by_dictionary(warehouse, texts, gold))


def _costs(folder: Path) -> Iterator[list[str]]:
    """The two models take turns, so that a change in the host's speed meets both."""
    options = {"descriptors": ["--descriptors-only"], "default": []}
    seconds = defaultdict(list)
    for name in ("descriptors", "default", "default", "descriptors"):
        model = ["--model", f"models/{name}"]
        train = ["train", "--from-scratch", "--where", TRAIN_MODERN, *options[name]]
        for step in (train, ["predict", "texts.jsonl", "-o", f"{name}.jsonl"]):
            seconds[name, step[0]].append(f"{run_citemesh(folder, *step, *model).seconds:.1f}")
    for name, title in {"descriptors": "`--descriptors-only`", "default": "Default"}.items():
        yield [title, *(" and ".join(seconds[name, step]) for step in ("train", "predict"))]
    # Only its time counts, so this copy may see test documents.
    added = f"select doc_id from documents where {TEST_MODERN} order by doc_id limit 200"
    grown = f"({TRAIN_MODERN}) or doc_id in ({added})"
    copy = shutil.copytree(folder / "models" / "default", folder / "models" / "grown")
    run = run_citemesh(folder, "train", "--where", grown, "--model", copy)
    assert citemesh.load_model(copy).card["count_added_documents"] == 200
    yield ["Default, trained again with 200 more documents", f"{run.seconds:.1f}", ""]


def _by_dictionary(
    warehouse: citemesh.Warehouse, texts: pl.DataFrame, gold: pl.DataFrame
) -> dict[str, float]:
    """Every concept with a name in the text. Short and shared names mislead, so try limits."""
    concepts = defaultdict(set)
    for code, term in warehouse.sql(_NAMES).rows():
        concepts[_words(term)].add(code)
    rows = [
        (pmid, code, len(" ".join(run)), len(concepts[run]))
        for pmid, title, abstract in texts.rows()
        for words in [_words(f"{title} {abstract}")]
        for start in range(len(words))
        for run in {words[start : start + length] for length in range(1, _LONGEST_NAME + 1)}
        for code in concepts.get(run, ())
    ]
    found = pl.DataFrame(rows, ["doc_id", "code", "length", "count_concepts"], orient="row")
    found = found.with_columns(kind=pl.lit("concepts"), descriptor_ui=pl.lit(None, pl.String))
    choices = (
        found.filter(pl.col("length") >= length, pl.col("count_concepts") <= most)
        for length in range(1, 13)
        for most in (1, 2, len(concepts))
    )
    suggested = (choice.unique(["doc_id", "code"]) for choice in choices)
    scores = (measure_details(gold, each, ["concepts"])["concepts"] for each in suggested)
    return max(scores, key=lambda measured: measured["micro_f"])


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", text.lower()))


def _row(benchmark: str, what: str, measured: dict[str, float]) -> list[str]:
    scores = (f"{measured[f'micro_{name}']:.3f}" for name in ("precision", "recall", "f"))
    return [benchmark, what, f"{measured['count_documents']:,}", *scores]


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--folder", type=Path, help="keeps the warehouses and models")
    arguments = options.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        given = (arguments.data.resolve(), arguments.folder or Path(scratch))
        publish("results.md", "details", _HEADER, [*seventies(*given), *modern(*given)])
