"""What ingest saves by keeping a baseline file's records without their text."""

import statistics
import tempfile
from pathlib import Path

from benchmarks.harness import parser, publish, run_citemesh
from citemesh.cli.commands.demo import demo_file

_WAYS = {"With their text": (), "As stubs": ("--text-where", "false")}


def cost(options: tuple[str, ...]) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        run = run_citemesh(Path(folder), "ingest", demo_file(), *options)
        return run.seconds, Path(folder, "citemesh.duckdb").stat().st_size / 1e6


if __name__ == "__main__":
    parser(__doc__).parse_args()
    rounds = [{way: cost(options) for way, options in _WAYS.items()} for _ in range(3)]
    rows = [
        (way, *(f"{statistics.median(one[way][n] for one in rounds):.1f}" for n in range(2)))
        for way in _WAYS
    ]
    publish("results.md", "stubs", ["30,000 records", "Ingest (s)", "Warehouse (MB)"], rows)
