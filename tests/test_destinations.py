"""Inputs are never overwritten, and a full disk is one line."""

import shutil
from pathlib import Path

import pytest

import citemesh
from citemesh.runtime.errors import InputError


@pytest.mark.parametrize(
    ("line", "output"),
    [
        ("predict dir", "dir/deep/a.csv"),
        ("predict dir", "linked.csv"),
        ("predict dir", "outside.csv"),
        ("evaluate dir --format json", "dir/deep/a.csv"),
        ("predict --text a --format csv", "models/default/card.json"),
        ("evaluate", "models/default/card.json"),
        ("predict --text a --format csv --model packed.zip", "packed.zip"),
        ("predict --text a --format csv", "citemesh.duckdb"),
        ("predict --where \"title in (select title from 'outside.csv')\"", "outside.csv"),
        ("sql 'from outside.csv'", "outside.csv"),
        ("sql \"from read_csv('dir/**/*.csv')\"", "dir/deep/a.csv"),
        ("sql 'from predictions'", "predictions/mine.parquet"),
    ],
)
def test_no_input_is_overwritten(trained, cli, write, tmp_path, line, output):
    shutil.copytree(trained.warehouse.path.parent, tmp_path, dirs_exist_ok=True)
    for name in ("dir/deep/a.csv", "outside.csv", "packed.zip", "predictions/mine.parquet"):
        write(name, "title\nAsthma\n")
    Path("linked.csv").hardlink_to("dir/deep/a.csv")
    Path("dir/b.csv").symlink_to(tmp_path / "outside.csv")
    before = Path(output).read_bytes()
    status, _, err = cli(line, "-o", output)
    assert (status, "which is an input" in err, Path(output).read_bytes()) == (1, True, before)


def test_an_earlier_output_is_replaced(trained, cli, write):
    write("dir/a.csv", "title\nAsthma\n")
    output = write("out.csv", "old")
    assert cli("predict dir -o out.csv", *trained.options).status == 0
    assert output.read_text().startswith("id,")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize(
    "line",
    [
        *(f"predict --text asthma --format {name}" for name in ("parquet", "xlsx", "csv")),
        "sql 'from documents' --format parquet",
    ],
)
def test_a_full_disk_is_one_line(trained, cli, line):
    status, _, err = cli(line, "-o", "/dev/full", *trained.options)
    assert (status, err) == (1, "error: /dev/full: No space left on device; free some disk space\n")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model, _: model.predict(["a", None]), "record 2 cannot be None"),
        (lambda model, _: model.predict(None), "records cannot be None"),
        (lambda model, _: model.predict(b"asthma"), "record 1 cannot be b'asthma'"),
        (lambda model, _: model.predict(Path("a.csv")), "use predict_files"),
        (lambda model, store: model.predict(store.sql("from documents")), "to_dicts"),
        (lambda _, store: store.sql(None), "query cannot be None"),
        (lambda _, store: store.sql("select ?", 1), "parameters cannot be 1"),
        (lambda _, store: store.train(where=1), "where cannot be 1"),
        (lambda _, store: store.split("a", dev="0.1"), "dev cannot be '0.1'"),
        (lambda *_: citemesh.open_warehouse(1), "path cannot be 1"),
    ],
)
def test_a_wrong_argument_is_named(trained, call, message):
    with pytest.raises(InputError, match=message):
        call(trained.model, trained.warehouse)
