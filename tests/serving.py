"""`citemesh serve` in a process of its own, on a free port of this machine."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
import requests


class Server(NamedTuple):
    address: str
    folder: Path
    process: subprocess.Popen

    def get(self, path, **arguments):
        return requests.get(self.address + path, timeout=120, **arguments)

    def post(self, path, **arguments):
        return requests.post(self.address + path, timeout=120, **arguments)

    @property
    def log(self):
        return (self.folder / "server.log").read_text("utf-8")


def copy_of(trained, folder):
    shutil.copy(trained.warehouse.path, folder / "citemesh.duckdb")
    shutil.copytree(trained.model.path, folder / "models" / "default")
    return folder


@contextlib.contextmanager
def serving(folder, *options, **variables):
    command = ["serve", "--port", "0", "--workers", "1", "--warehouse", "citemesh.duckdb", *options]
    with (
        (folder / "server.log").open("a") as log,
        subprocess.Popen(
            [sys.executable, "-m", "citemesh", *command],
            cwd=folder,
            env={**os.environ, "PYTHONPATH": str(Path(__file__).parents[1]), **variables},
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
        ) as process,
    ):
        try:
            found = re.search(r"http://\S+", process.stdout.readline())
            assert found, (folder / "server.log").read_text("utf-8")
            yield Server(found[0], folder, process)
        finally:
            process.kill()


@pytest.fixture(scope="module")
def server(trained, tmp_path_factory):
    with serving(copy_of(trained, tmp_path_factory.mktemp("served"))) as running:
        yield running
