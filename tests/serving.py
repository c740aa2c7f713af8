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
from corpus import mesh_xml

import citemesh

SCOPE_NOTE = "Death of heart muscle for want of blood."
_ASTHMA = "<DescriptorUI>D900003</DescriptorUI>"
_QUALIFIERS = "<AllowableQualifiersList>{}</AllowableQualifiersList>".format(
    "".join(
        f"<AllowableQualifier><QualifierReferredTo><QualifierUI>{ui}</QualifierUI><QualifierName>"
        f"<String>{name}</String></QualifierName></QualifierReferredTo></AllowableQualifier>"
        for ui, name in [("Q000175", "diagnosis"), ("Q000188", "drug therapy")]
    )
)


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
    """With a scope note and some qualifiers added to the vocabulary."""
    shutil.copy(trained.warehouse.path, folder / "citemesh.duckdb")
    (folder / "mesh.xml").write_text(
        mesh_xml()
        .replace(_ASTHMA, _ASTHMA + _QUALIFIERS)
        .replace(
            "<TermList><Term><String>Myocardial",
            f"<ScopeNote>{SCOPE_NOTE}</ScopeNote><TermList><Term><String>Myocardial",
        )
    )
    citemesh.open_warehouse(folder / "citemesh.duckdb").ingest(folder / "mesh.xml")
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
