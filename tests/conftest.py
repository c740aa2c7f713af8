import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from corpus import json_lines, labelled_records, mesh_xml
from querying import answers

import citemesh
from citemesh.cli import main
from citemesh.store import sql_files, warehouse_file
from citemesh.store.database import Database
from citemesh.workflows.ingest import ingest

pytest_plugins = ["fake_services"]  # Keeps every test off the network.

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test may touch the user's own warehouse."""
    monkeypatch.setenv("CITEMESH_WAREHOUSE", str(tmp_path / "citemesh.duckdb"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session", autouse=True)
def create_blank(tmp_path_factory):
    """New warehouses are copies, since creating the views would take longer than most tests."""
    create, empty = warehouse_file._create, tmp_path_factory.mktemp("empty") / "citemesh.duckdb"
    with Database(empty) as database:
        warehouse_file.install(database)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            warehouse_file, "_create", lambda path: create(path) or shutil.copy(empty, path)
        )
        yield create


@pytest.fixture
def real_creation(create_blank, monkeypatch):
    monkeypatch.setattr(warehouse_file, "_create", create_blank)


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the real corpora")
    return SHARED_DATA


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


@pytest.fixture
def warehouse(isolated):
    return citemesh.open_warehouse()


@pytest.fixture
def load(warehouse, write):
    """Ingest each text as a new file, and insist that all of it loads."""
    written = []

    def load_texts(*texts):
        for text in texts:
            written.append(write(f"input-{len(written)}", text))
            report = warehouse.ingest(written[-1])
            assert (report.failures, report.rejections) == ([], [])

    return load_texts


@pytest.fixture
def rows(warehouse):
    return lambda query: answers(warehouse, query)[0]


@pytest.fixture
def sql_rows(warehouse):
    """As a user's query gets them, which sees runs, reviews and so on too."""
    return lambda query: warehouse.sql(query).rows()


@pytest.fixture(scope="session")
def loaded():
    """Empty a warehouse in memory, run one ingest for each list of files, and return it."""

    def load_afresh(*runs):
        database.execute("".join(f"delete from {table};" for table in tables_of_data))
        for paths in runs:
            assert ingest(database, paths).failures == []
        return database

    with warehouse_file.in_memory() as database:
        tables_of_data = [
            table
            for table in sql_files.warehouse("schema")
            if not database.value(f"select count(*) from {table}")
        ]
        yield load_afresh


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run a command line: one string, then any further arguments as they are."""

    def run(line, *arguments):
        with pytest.raises(SystemExit) as stop:
            main([*shlex.split(line), *map(str, arguments)])
        out, err = capsys.readouterr()
        code = stop.value.code or 0
        return (
            Outcome(1, out, f"{err}{code}\n") if isinstance(code, str) else Outcome(code, out, err)
        )

    return run


class Trained(NamedTuple):
    warehouse: citemesh.Warehouse
    model: citemesh.TrainedModel
    test_records: list
    options: tuple


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """A model trained on PMIDs 1-300 of a warehouse that also holds 301-360. Do not change it."""
    folder = tmp_path_factory.mktemp("trained")
    records = labelled_records(360)
    (folder / "mesh.xml").write_text(mesh_xml())
    (folder / "articles.jsonl").write_text(json_lines(records))
    warehouse = citemesh.open_warehouse(folder / "citemesh.duckdb")
    warehouse.ingest([folder / "mesh.xml", folder / "articles.jsonl"])
    model = citemesh.load_model(warehouse.train("pmid <= 300").path)
    return Trained(warehouse, model, records[300:], ("--warehouse", warehouse.path))
