"""Accuracy and speed on the benchmark "YSO": titles, and a vocabulary that is not MeSH."""

import gzip
import tempfile
from pathlib import Path

import polars as pl

import citemesh
from benchmarks.annif import Annif
from benchmarks.harness import parser, publish, run_citemesh
from benchmarks.indexing import ACCURACY, accuracy_rows, at_best_cut_off, training_cost

_SPEED = ["System", "Load + train (s)", "Peak memory (MB)", "Titles a second"]
_PLAIN_TITLE = pl.col("title").str.to_lowercase().str.replace_all(r"[^\pL\pN]+", "")


def unseen_titles(data: Path) -> pl.DataFrame:
    """doc_id, title and subjects of the test titles that equal no training title."""
    training, test = (
        pl.read_csv(
            data / f"yso-{part}.tsv.gz",
            has_header=False,
            new_columns=["title", "subjects"],
            separator="\t",
            quote_char=None,
        )
        for part in ("train", "test")
    )
    unseen = test.join(training, on=_PLAIN_TITLE, how="anti", maintain_order="left")
    print(f"Left out {len(test) - len(unseen)} of {len(test):,} test titles.")
    return unseen.select(
        pl.int_range(1, pl.len() + 1).alias("doc_id"),
        "title",
        pl.col("subjects").str.extract_all(r"[^\s<>]+"),
    )


def run_ours(data: Path, folder: Path, test: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
    """Its suggestions at its own cut-off, and what they cost."""
    test.select(id="doc_id", title="title").write_ndjson(folder / "titles.jsonl")
    ingest, train, predict = (
        run_citemesh(folder, *arguments)
        for arguments in [
            ("ingest", data / "yso-en.tsv.gz", data / "yso-train.tsv.gz"),
            ("train",),
            ("predict", "titles.jsonl", "--output", "suggested.jsonl"),
        ]
    )
    print(train.output)
    model = citemesh.load_model(folder / "models" / "default", folder / "citemesh.duckdb")
    suggested = pl.concat(b.suggestions for b in model.predict_files(folder / "titles.jsonl"))
    cost = [*training_cost("citemesh", [ingest, train]), f"{len(test) / predict.seconds:,.0f}"]
    return suggested, cost


def run_annif(data: Path, folder: Path, test: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
    """Its ranked suggestions, and what they cost."""
    annif = Annif(folder / "annif")
    annif.configure("yso")
    for name in ("yso-en.tsv", "yso-train.tsv"):
        (annif.folder / name).write_bytes(gzip.decompress((data / f"{name}.gz").read_bytes()))
    for doc_id, title in test.select("doc_id", "title").rows():
        (annif.folder / "test" / f"{doc_id}.txt").write_text(title, "utf-8")
    training = [
        annif.run("load-vocab yso yso-en.tsv --language en"),
        annif.run("train bonsai yso-train.tsv"),
        annif.run("train mllm yso-train.tsv -d 5000"),
    ]
    index = annif.run("index ensemble test --limit 30")
    cost = [*training_cost("Annif ensemble", training), f"{len(test) / index.seconds:,.0f}"]
    return annif.suggestions(), cost


def main(data: Path, folder: Path, with_annif: bool) -> None:
    test = unseen_titles(data)
    gold = test.select("doc_id", descriptor_ui="subjects").explode("descriptor_ui").unique()
    ours, our_cost = run_ours(data, folder, test)
    systems = {"citemesh": ours}
    if not with_annif:
        print(*accuracy_rows(gold, systems), our_cost, sep="\n")
        return
    ranked, their_cost = run_annif(data, folder, test)
    limits = (1, 2, 3, 4, 5, 6, 8, 10, 30)
    systems["Annif ensemble, at its best cut-off"] = at_best_cut_off(gold, ranked, limits)
    publish("results.md", "yso-accuracy", ACCURACY, accuracy_rows(gold, systems))
    publish("results.md", "yso-speed", _SPEED, [our_cost, their_cost])


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--without-annif", action="store_true", help="only print our figures")
    arguments = options.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(arguments.data.resolve() / "vocabularies", Path(scratch), not arguments.without_annif)
