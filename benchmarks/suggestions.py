"""The presets and the reliability of scores on "1970s", and what each kind of output costs."""

import tempfile
from pathlib import Path

import citemesh
from benchmarks.harness import CITEMESH, parser, publish, timed
from citemesh.cli.commands.demo import demo_file
from citemesh.model.held_out import PRESET_BETAS
from citemesh.writers.scores import reliability_table

_TEST = "abstract is not null and pmid % 5 = 0"
_OUTPUTS = ["a.jsonl", "a.jsonl --explain", "a.html", "a.xlsx", "a.ris"]


def publish_presets(warehouse: citemesh.Warehouse, model: citemesh.TrainedModel) -> None:
    rows = []
    for preset in PRESET_BETAS:
        evaluation = model.evaluate(warehouse, _TEST, preset=preset)
        scores = evaluation.metrics.overall
        figures = [scores[f"micro_{measure}"] for measure in ("precision", "recall", "f")]
        per_document = evaluation.metrics.by_document["count_suggested"].mean()
        cut_off = model.card["presets"][preset]["cut_off"]
        rows.append(
            [preset, f"{cut_off:.2f}", f"{per_document:.1f}", *map("{:.3f}".format, figures)]
        )
    header = ["Preset", "Threshold", "Headings a document", "Precision", "Recall", "Micro-F"]
    publish("results.md", "presets", header, rows)
    curve = [
        (band, f"{count:,}", f"{score:.3f}", f"{share:.3f}")
        for band, count, score, share in reliability_table(evaluation.reliability).rows()
    ]
    publish("results.md", "reliability", ["Score", "Headings", "Mean score", "Share right"], curve)


def time_outputs(warehouse: citemesh.Warehouse, count: int) -> None:
    folder = warehouse.path.parent
    texts = f"select pmid, title, abstract from documents where {_TEST} order by pmid limit ?"
    warehouse.sql(texts, [count]).write_csv(folder / "texts.csv")
    for output in _OUTPUTS:
        command = ["predict", "texts.csv", "--warehouse", warehouse.path, "-o", *output.split()]
        run = timed(*CITEMESH, *command, cwd=folder)
        print(f"{count:>5} abstracts to {output:<18} {run.seconds:5.1f} s")


def main() -> None:
    data = parser(__doc__).parse_args().data
    with tempfile.TemporaryDirectory() as folder:
        warehouse = citemesh.open_warehouse(Path(folder, "citemesh.duckdb"))
        warehouse.ingest([data / "mesh" / "desc2024.xml.gz", demo_file()])
        publish_presets(warehouse, warehouse.train("abstract is not null and pmid % 5 != 0"))
        for count in (1, 500, 2500):
            time_outputs(warehouse, count)


if __name__ == "__main__":
    main()
