import os
import runpy
import sys
from typing import get_args

import marimo
import pytest
from cited_corpus import cited  # noqa: F401

from citemesh.cli.commands.notebook import NotebookName, notebook_folder
from citemesh.notebook_support import shown_errors

# What each notebook must show when it has the data.
SHOWN = {
    "tour": ["361", "carry it or a heading under it", "What there is to query"],
    "citations": [
        "(PMID 1)",
        "Acetylsalicylic acid prevents",
        "Dictionaries",
        "Section weights",
        "Entropy",
    ],
    "features": ["micro-F", "--model"],
    "errors": ["micro-F", "verdict", "Suggested headings"],
}


def run(name):
    """Every cell's output as text. A cell that stops shows why, and a fault fails the test."""
    outputs, _ = runpy.run_path(str(notebook_folder() / f"{name}.py"))["app"].run()
    return " ".join(getattr(output, "text", "") for output in outputs)


def test_every_notebook_is_offered_and_tested():
    files = {path.stem for path in notebook_folder().glob("*.py")}
    assert files == set(get_args(NotebookName)) == SHOWN.keys()


@pytest.mark.parametrize("name", SHOWN)
def test_a_notebook_runs_and_then_lets_a_writer_in(name, trained, cited, monkeypatch):  # noqa: F811
    monkeypatch.setenv("CITEMESH_WAREHOUSE", str(cited.path))
    monkeypatch.setenv("CITEMESH_NOTEBOOK_MODEL", str(trained.model.path))
    shown = run(name)
    assert [text for text in SHOWN[name] if text not in shown] == []
    assert cited.ingest([]).failures == []
    assert cited.sql("from runs").is_empty()


def test_a_kept_query_comes_back_and_its_fault_can_be_mended_there(cited, monkeypatch):  # noqa: F811
    monkeypatch.setenv("CITEMESH_WAREHOUSE", str(cited.path))
    kept = cited.path.with_name("my-notebooks") / "my_feature.sql"
    kept.parent.mkdir(exist_ok=True)
    kept.write_text("select doc_id, nothing_here from documents")
    try:
        shown = run("features")
    finally:
        kept.unlink()
    assert "nothing_here" in shown and "citemesh-" not in shown


def test_advice_names_no_option_of_the_command_line(trained):
    with pytest.raises(marimo.MarimoStopError) as stop, shown_errors("change the condition"):
        trained.model.evaluate(trained.warehouse, "pmid = 1")
    assert "flatter it; change the condition" in stop.value.output.text
    with pytest.raises(marimo.MarimoStopError) as stop, shown_errors():
        trained.warehouse.features("stems", "title = 'It''s \"none\"'")
    assert "No document matches this condition; widen" in stop.value.output.text


@pytest.mark.parametrize("name", SHOWN)
def test_a_notebook_says_what_is_missing(name):
    assert "make one with" in run(name)


def test_the_citations_notebook_says_what_to_load(trained, monkeypatch):
    monkeypatch.setenv("CITEMESH_WAREHOUSE", str(trained.warehouse.path))
    assert "citemesh fetch citing" in run("citations")


def test_editing_works_on_copies_and_keeps_them(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr(sys, "argv", ["citemesh"])
    monkeypatch.setattr(runpy, "run_module", lambda *arguments, **options: None)
    assert cli("notebook tour --edit").status == 0
    copy = tmp_path / "my-notebooks" / "tour.py"
    copy.write_text("mine")
    cli("notebook tour --edit")
    assert sys.argv[1:] == ["edit", str(copy), "--token"]
    assert os.environ["CITEMESH_NOTEBOOK_MODEL"] == str((tmp_path / "models/default").resolve())
    assert copy.read_text() == "mine"
