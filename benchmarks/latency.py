"""How long a user waits: for each command, and for one text with the model loaded."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import citemesh
from benchmarks.harness import CITEMESH, parser, publish, timed
from citemesh.cli.commands.demo import demo_file

_ROUNDS = 5
_LIBRARIES = "import duckdb, polars, pyarrow.compute, pyarrow.parquet, scipy.sparse"
_LOADING = "import citemesh; citemesh.load_model()"
_LENGTH = "select doc_id, 'words' as feature, count(*) as value from tokens group by doc_id"


def measure(data: Path, folder: Path) -> list[tuple[str, float]]:
    def seconds(*arguments: object, rounds: int = _ROUNDS, program=CITEMESH) -> float:
        environment = {"CITEMESH_WAREHOUSE": str(folder / "citemesh.duckdb")}
        runs = [timed(*program, *arguments, cwd=folder, env=environment) for _ in range(rounds)]
        return statistics.median(run.seconds for run in runs)

    python = (sys.executable, "-c")
    demo = seconds("demo", rounds=1)
    warehouse = citemesh.open_warehouse(folder / "citemesh.duckdb")
    warehouse.ingest([data / "mesh", demo_file()])
    model = warehouse.train(where="abstract is not null and pmid % 5 != 0")
    texts = warehouse.sql("""
        select title, abstract from documents where abstract is not null and pmid % 5 = 0
        order by text_key limit 500
    """)
    texts.write_csv(folder / "texts.csv")
    (folder / "length.sql").write_text(_LENGTH)
    demo_path = folder / "demo" / "citemesh.duckdb"
    text = "\n".join(texts.row(0))
    calls = []
    for record in texts.head(41).to_dicts():
        started = time.perf_counter()
        model.predict(record)
        calls.append(time.perf_counter() - started)
    return [
        ("`citemesh --help`", seconds("--help")),
        ("`citemesh status`", seconds("status")),
        ("`citemesh sql`, a count of all tokens", seconds("sql", "select count(*) from tokens")),
        ("Python imports DuckDB, polars, PyArrow and SciPy", seconds(_LIBRARIES, program=python)),
        ("Python imports citemesh and loads the model", seconds(_LOADING, program=python)),
        ("`citemesh predict --text`", seconds("predict", "--text", text)),
        ("`citemesh predict --text --explain`", seconds("predict", "--text", text, "--explain")),
        ("`model.predict(text)`, model loaded", statistics.median(calls[1:])),
        ("500 abstracts, CSV to CSV", seconds("predict", "texts.csv", "-o", "out.csv", rounds=3)),
        (
            "500 abstracts, CSV to a workbook with reasons",
            seconds("predict", "texts.csv", "-o", "out.xlsx", rounds=3),
        ),
        (
            "`citemesh evaluate`, 2,992 abstracts",
            seconds("evaluate", "--where", "abstract is not null and pmid % 5 = 0", rounds=1),
        ),
        (
            "`citemesh compare --features`, on the demo",
            seconds("compare", "--features", "length.sql", "--warehouse", demo_path, rounds=1),
        ),
        ("`citemesh demo`, from nothing", demo),
    ]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        rows = measure(parser(__doc__).parse_args().data, Path(scratch))
    publish(
        "results.md",
        "latency",
        ["Job", "Seconds"],
        [(job, f"{t:.{2 + (t < 0.2)}f}") for job, t in rows],
    )
