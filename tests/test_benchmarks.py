"""The benchmarks take too long to run here, but must keep up with the code and the manual."""

import importlib
import pkgutil
import re

import pytest
from corpus import mesh_xml

import benchmarks
from benchmarks import harness, wide

NAMES = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
RESULTS = (harness.ROOT / "docs/results.md").read_text("utf-8")


@pytest.mark.parametrize("name", NAMES)
def test_each_imports(name):
    importlib.import_module(f"benchmarks.{name}")


def test_each_table_has_one_place_among_the_results():
    code = "".join(path.read_text("utf-8") for path in harness.ROOT.glob("benchmarks/*.py"))
    tables = re.findall(r'publish\(\s*("[^"]*"|_PAGE),\s*"([^"]*)"', code)
    assert {page for page, _ in tables} <= {'"results.md"', "_PAGE"}
    counts = {name: RESULTS.count(f"<!-- {name} -->") for _, name in tables}
    assert counts == dict.fromkeys([*counts, "latency"], 1)


def test_the_results_name_only_benchmarks_that_exist():
    assert {"indexing"} <= {*re.findall(r"-m benchmarks\.(\w+)", RESULTS)} <= {*NAMES}


def test_the_wide_benchmark_has_an_argument_for_every_macro(load, rows):
    load(mesh_xml())
    parameters = {name for _, _, names in rows(wide._MACROS) for name in names}
    assert parameters - {*wide._ARGUMENTS} == set()
