"""How micro-F grows with the training set, on the benchmarks "Modern" and "YSO"."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import citemesh
from benchmarks.details import TEST_MODERN, TRAIN_MODERN, modern_files
from benchmarks.harness import parser, publish
from benchmarks.yso import unseen_titles

_SHARES = (8, 4, 2, 1)  # One document in so many.


def scores(warehouse: citemesh.Warehouse, where: str, test: Path) -> Iterator[str]:
    for share in _SHARES:
        model = warehouse.train(
            f"{where} and text_key // 10000 % {share} = 0", descriptors_only=True
        )
        scored = model.evaluate(test, allow_training_documents=True)  # YSO has near-copies.
        count = model.card["trained_on"]["count_documents"]
        print(
            count, "documents; test texts among them:", scored.measured_on.count_training_documents
        )
        yield f"{scored.metrics.overall['micro_f']:.3f} ({count:,})"


def modern(data: Path, folder: Path) -> Iterator[str]:
    warehouse = citemesh.open_warehouse(folder / "modern" / "citemesh.duckdb")
    warehouse.ingest(modern_files(data))
    warehouse.sql(f"""
        select pmid, title, abstract, list(descriptor_ui) as mesh
        from (from documents where {TEST_MODERN}) inner join headings using (doc_id) group by all
    """).write_ndjson(test := folder / "modern.jsonl")
    return scores(warehouse, TRAIN_MODERN, test)


def yso(data: Path, folder: Path) -> Iterator[str]:
    warehouse = citemesh.open_warehouse(folder / "yso" / "citemesh.duckdb")
    warehouse.ingest([data / "yso-en.tsv.gz", data / "yso-train.tsv.gz"])
    unseen_titles(data).select("title", subject_uris="subjects").write_ndjson(
        test := folder / "yso.jsonl"
    )
    return scores(warehouse, "true", test)


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        rows = [
            ["Modern", *modern(data, Path(scratch))],
            ["YSO", *yso(data / "vocabularies", Path(scratch))],
        ]
    publish("results.md", "curve", ["Benchmark", "An eighth", "A quarter", "Half", "All"], rows)
