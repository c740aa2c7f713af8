"""What `pack` costs in accuracy on "1970s", if no training document has a PMID."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import citemesh
from benchmarks.harness import parser, publish, run_citemesh
from benchmarks.indexing import TEST_1970S, TRAIN_1970S
from citemesh.cli.commands.demo import demo_file


def measure(data: Path, folder: Path) -> Iterator[list[str]]:
    mesh = data / "mesh" / "desc2024.xml.gz"
    public = citemesh.open_warehouse(folder / "public.duckdb")
    public.ingest([mesh, demo_file()])
    public.sql(f"""
        select title, abstract, year, journal, list(descriptor_ui order by descriptor_ui) as mesh
        from (from documents where {TRAIN_1970S}) inner join headings using (doc_id)
        group by all order by all
    """).write_ndjson(records := folder / "private.jsonl")
    private = citemesh.open_warehouse(folder / "citemesh.duckdb")
    private.ingest([mesh, records])
    kept = private.train(descriptors_only=True)
    run_citemesh(folder, "pack", "packed.zip")
    packed = citemesh.load_model(folder / "packed.zip", private.path)
    for name, model in {"kept": kept, "replaced with groups, as `pack` does": packed}.items():
        scores = model.evaluate(public, TEST_1970S).metrics.overall
        yield [name, *(f"{scores[f'micro_{each}']:.3f}" for each in ("precision", "recall", "f"))]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        rows = [*measure(parser(__doc__).parse_args().data, Path(scratch))]
    header = ["The training documents are", "Precision", "Recall", "Micro-F"]
    publish("results.md", "packing", header, rows)
