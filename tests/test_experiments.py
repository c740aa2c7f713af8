import sys
from dataclasses import dataclass
from types import SimpleNamespace

import altair as alt
import polars as pl
import pytest
from corpus import article, article_set

from citemesh.experiments import running
from citemesh.writers.report import Cell, Figure, Listing, Report, Table

HOSTILE = "<script>alert(1)</script>"


@dataclass(frozen=True)
class Settings:
    top: int = 2


@pytest.fixture
def toy(monkeypatch, load):
    """An experiment of `top` cells, which stops before the cell numbered `stop_at`."""
    state = SimpleNamespace(computed=[], stop_at=None)

    def compute(number):
        if number == state.stop_at:
            raise KeyboardInterrupt
        state.computed.append(number)
        return pl.DataFrame({"f": [number / 10]})

    def run(run):
        cells = [
            Cell(f"row {n}", "F", run.cells.get(n, lambda n=n: compute(n)).item(), 0.575)
            for n in range(run.settings.top)
        ]
        frame = pl.DataFrame({"name": [HOSTILE], "value": [1.0]})
        blocks = [
            Table("table_1", "Scores", [*cells, Cell(HOSTILE, "F", reason="no MTI output")]),
            Listing("terms", "Terms", frame),
        ]
        if run.settings.top == 1:
            chart = alt.Chart(frame).mark_bar().encode(x="value", y="name")
            blocks.append(Figure("figure_1", "Bars", chart, frame))
        return Report("Toy", findings=["Nothing helps."], blocks=blocks)

    module = SimpleNamespace(EXPERIMENT=running.Experiment(run, Settings()))
    monkeypatch.setitem(sys.modules, "citemesh.experiments.papers.toy", module)
    monkeypatch.setattr(running, "experiment_names", lambda: ["toy"])
    load(article_set(article(1)))
    return state


def test_the_page_is_self_contained_and_text_stays_text(toy, cli, tmp_path):
    outcome = cli("experiment toy --set top=1")
    assert (outcome.status, outcome.out.splitlines()[0]) == (0, "Nothing helps.")
    page = (tmp_path / "runs/toy/report.html").read_text("utf-8")
    assert "<script" not in page and "src=" not in page
    assert all(part in page for part in ("<svg", "0.575", "no MTI output", "&lt;script&gt;"))
    numbers = pl.read_parquet(tmp_path / "runs/toy/numbers.parquet")
    assert numbers.row(0) == ("table_1", "row 0", "F", 0.0, 0.575, None, None)
    assert pl.read_parquet(tmp_path / "runs/toy/figure_1.parquet")["name"].to_list() == [HOSTILE]


def test_an_interrupted_run_resumes_until_the_warehouse_changes(toy, load):
    toy.stop_at = 1
    with pytest.raises(KeyboardInterrupt):
        running.run_experiment("toy")
    toy.stop_at = None
    assert running.run_experiment("toy").count_reused_cells == 1
    assert toy.computed == [0, 1]
    load(article_set(article(2)))
    assert running.run_experiment("toy").count_reused_cells == 0
    assert running.run_experiment("toy", is_fresh=True).count_reused_cells == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("other", "choose toy"), ("toy --set tip=1", "it has: top"), ("toy --set top=x", "like 2")],
)
def test_a_wrong_name_or_setting_gets_the_cure(toy, cli, arguments, message):
    outcome = cli(f"experiment {arguments}")
    assert outcome.status == 1 and message in outcome.err
