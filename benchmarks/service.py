"""citemesh's server beside Annif's, on the benchmark "1970s": one client, and sixteen."""

import contextlib
import itertools
import json
import os
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

import psutil

import citemesh
from benchmarks.annif import Annif
from benchmarks.harness import CITEMESH, parser, publish
from benchmarks.indexing import TEST_1970S, TRAIN_1970S
from citemesh.cli.commands.demo import demo_file
from citemesh.runtime.resources import count_cores

_HOST = "127.0.0.1"
_CLIENTS = 16
_START_SECONDS = 600
_HEADER = [
    "Server",
    "One text, median (ms)",
    "One text, 95th percentile (ms)",
    f"Texts a second, {_CLIENTS} clients",
    "Memory (MB)",
]


def prepare(data: Path, folder: Path) -> Annif:
    """Make whatever the folder lacks, as `benchmarks.indexing` does."""
    warehouse, annif = citemesh.open_warehouse(folder / "citemesh.duckdb"), Annif(folder / "annif")
    if not warehouse.path.exists():
        warehouse.ingest([data / "mesh" / "desc2024.xml.gz", demo_file()])
    if not (folder / "models" / "default" / "card.json").exists():
        warehouse.train(TRAIN_1970S)
    if not annif.folder.exists():
        annif.prepare(warehouse, TRAIN_1970S, TEST_1970S)
        annif.run("load-vocab mesh mesh.ttl")
        annif.train_ensemble()
    return annif


def measure(folder: Path, annif: Annif, seconds: float) -> Iterator[list[str]]:
    """Each server runs alone, with a worker for each core, and gets the same texts."""
    texts = [file.read_text("utf-8") for file in sorted((annif.folder / "test").glob("*.txt"))]
    bodies = [urlencode({"text": text}) for text in texts]
    workers, port = count_cores(), _free_port()
    ours = [*CITEMESH, "serve", "--warehouse", "citemesh.duckdb", "--model", "models/default"]
    servers = [
        ("citemesh", "default", [*ours, "--port", port, "--workers", workers], folder, {}),
        ("Annif ensemble", "ensemble", *annif.server(f"{_HOST}:{port}", workers)),
    ]
    for name, project, command, place, environment in servers:
        with _running(command, place, environment, port) as process:
            path = f"/v1/projects/{project}/suggest"
            _ask(port, path, bodies[::-1], _CLIENTS, seconds / 2)  # Until every worker is warm.
            alone, _ = _ask(port, path, bodies, 1, seconds)
            together, elapsed = _ask(port, path, bodies, _CLIENTS, seconds)
            uses = [member.memory_full_info() for member in [process, *process.children(True)]]
        yield [
            name,
            f"{1000 * statistics.median(alone):.1f}",
            f"{1000 * statistics.quantiles(alone, n=20, method='inclusive')[-1]:.1f}",
            f"{len(together) / elapsed:,.0f}",
            f"{sum(getattr(use, 'pss', use.rss) for use in uses) / 1e6:,.0f}",
        ]


def _ask(
    port: int, path: str, bodies: Sequence[str], count_clients: int, seconds: float
) -> tuple[list[float], float]:
    """How long each request took, and all of them. Like annif-client, each connects afresh."""
    started, turns = time.perf_counter(), itertools.cycle(bodies)
    headers = {"Content-Type": "application/x-www-form-urlencoded"}

    def client(_: int) -> list[float]:
        waits = []
        while (sent := time.perf_counter()) < started + seconds:
            with contextlib.closing(HTTPConnection(_HOST, port, _START_SECONDS)) as connection:
                connection.request("POST", path, next(turns), headers)
                reply = json.load(connection.getresponse())
            if "results" not in reply:
                raise SystemExit(f"{path} failed: {reply}")
            waits.append(time.perf_counter() - sent)
        return waits

    with ThreadPoolExecutor(count_clients) as clients:
        waits = [*itertools.chain(*clients.map(client, range(count_clients)))]
    return waits, time.perf_counter() - started


@contextlib.contextmanager
def _running(
    command: Sequence[object], place: Path, environment: Mapping[str, str], port: int
) -> Iterator[psutil.Popen]:
    arguments, variables = [*map(str, command)], {**os.environ, **environment}
    with psutil.Popen(arguments, cwd=place, env=variables, stdout=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not _answers(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise SystemExit(f"{' '.join(arguments)} did not start")
                time.sleep(0.5)
            yield process
        finally:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.terminate()


def _answers(port: int) -> bool:
    with (
        contextlib.suppress(OSError),
        contextlib.closing(HTTPConnection(_HOST, port, _START_SECONDS)) as connection,
    ):
        connection.request("GET", "/v1/projects")
        return connection.getresponse().status == 200
    return False


def _free_port() -> int:
    with socket.create_server((_HOST, 0)) as listener:
        return listener.getsockname()[1]


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--folder", type=Path, help="one to reuse or to fill, and keep")
    options.add_argument("--seconds", type=float, default=20, help="for each measurement")
    arguments = options.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.folder or Path(scratch)).resolve()
        rows = [*measure(folder, prepare(arguments.data.resolve(), folder), arguments.seconds)]
    publish("results.md", "service", _HEADER, rows)
