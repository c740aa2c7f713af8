"""Any query's result, in Python and in every format."""

import datetime
import json

import polars as pl
import pytest

JOIN = "select * from documents d join headings h on d.doc_id = h.doc_id where pmid = 1"


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("interval 3 day", "3 days"),
        ("[interval 1 month]", "[1 month]"),
        ("date '2020-01-02'", datetime.date(2020, 1, 2)),
        ("'infinity'::date", "infinity"),
        ("time '24:00:00'", "24:00:00"),
        ("timetz '01:00:00+02'", "01:00:00+02"),
        ("sum(2)", 2),
        (f"'{2**128 - 1}'::uhugeint", str(2**128 - 1)),
        ("'101'::bit", "101"),
        ("12::bignum", "12"),
        ("union_value(a := 1)", "1"),
        ("7::variant", "7"),
        ("map([[1]], [2])", "{[1]=2}"),
    ],
)
def test_values_arrive_unchanged(trained, expression, value):
    assert trained.warehouse.sql(f"select {expression}").item() == value


def test_repeated_names_are_numbered(trained):
    frame = trained.warehouse.sql("select 1 a, interval 2 day a, ? a", [3])
    assert frame.to_dicts() == [{"a": 1, "a_1": "2 days", "a_2": 3}]


@pytest.mark.parametrize("ending", ["txt", "csv", "tsv", "jsonl", "parquet"])
def test_every_type_in_every_format(trained, cli, tmp_path, ending):
    path = tmp_path / f"out.{ending}"
    read = {
        "txt": lambda: path.read_text("utf-8").splitlines()[2:],
        "csv": lambda: pl.read_csv(path, infer_schema=False),
        "tsv": lambda: pl.read_csv(path, infer_schema=False, separator="\t"),
        "jsonl": lambda: [
            json.loads(line, parse_constant=pytest.fail) for line in path.read_bytes().splitlines()
        ],
        "parquet": lambda: pl.read_parquet(path),
    }[ending]
    every_type = "select *, map([date '2020-01-02'], [1]), 'nan'::real from test_all_types()"
    for query in (every_type, JOIN):
        assert cli("sql", query, "-o", path, *trained.options) == (0, "", "")
        assert len(read()) == trained.warehouse.sql(f"select count(*) from ({query})").item() > 0


def test_an_enum_is_no_formula(trained, cli):
    out = cli("sql --format csv", "select '=1+1'::enum('=1+1') a", *trained.options).out
    assert out == "a\n'=1+1\n"
