"""What the benchmarks share: their data, timing whole processes, and writing tables into docs/."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import psutil

from citemesh.scoring.significance import Difference

ROOT = Path(__file__).parents[1]
CITEMESH = (sys.executable, "-m", "citemesh")


class Run(NamedTuple):
    seconds: float
    peak_megabytes: float  # Resident, summed over the process and its children.
    private_megabytes: float  # The same, less mapped files, which the system can take back.
    disk_megabytes: float  # By how much the current folder's disk filled, at most.
    output: str


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    default = ROOT.parent / "shared" / "data"
    arguments.add_argument("--data", type=Path, default=default, help="the folder of corpora")
    return arguments


def timed(
    *command: object,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stderr: int | None = None,
) -> Run:
    """Run a whole process, start-up included."""
    started, peaks = time.perf_counter(), [0.0] * 3
    disk_used = shutil.disk_usage(".").used
    with psutil.Popen(
        [str(part) for part in command],
        cwd=cwd,
        env={**os.environ, **(env or {})},
        stdout=subprocess.PIPE,
        stderr=stderr,
        text=True,
    ) as process:
        while True:
            try:
                output, _ = process.communicate(timeout=0.25)
                break
            except subprocess.TimeoutExpired:
                disk = (shutil.disk_usage(".").used - disk_used) / 1e6
                peaks = [*map(max, peaks, [*_megabytes(process), disk], strict=False)]
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args, output)
    return Run(time.perf_counter() - started, *peaks, output)


def run_citemesh(folder: Path, *arguments: object) -> Run:
    return timed(*CITEMESH, *arguments, "--warehouse", "citemesh.duckdb", cwd=folder)


def _megabytes(process: psutil.Process) -> tuple[float, float]:
    try:
        uses = [member.memory_info() for member in [process, *process.children(True)]]
    except psutil.NoSuchProcess:
        return 0, 0
    resident = sum(use.rss for use in uses)
    return resident / 1e6, (resident - sum(getattr(use, "shared", 0) for use in uses)) / 1e6


def with_interval(change: Difference, digits: int) -> str:
    return f"{change.gain:+.{digits}f} ({change.low:+.{digits}f} to {change.high:+.{digits}f})"


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def publish(page: str, name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table, and put it between `<!-- name -->` and `<!-- /name -->` in docs/<page>."""
    table = markdown(header, rows)
    print(table)
    path = ROOT / "docs" / page
    text, count = re.subn(
        rf"(<!-- {name} -->\n).*?(<!-- /{name} -->)",
        lambda found: f"{found[1]}{table}{found[2]}",
        path.read_text("utf-8"),
        flags=re.DOTALL,
    )
    if count != 1:
        raise SystemExit(f"{path} has no place marked {name}")
    path.write_text(text, "utf-8")
