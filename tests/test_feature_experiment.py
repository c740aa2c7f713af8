import polars as pl
import pytest
from corpus import json_lines, labelled_records, mesh_xml

from citemesh.experiments.papers.feature_engineering.folds import Trial
from citemesh.experiments.running import run_experiment

SETTINGS = {"top": 3, "ada_rounds": 1}


def test_the_experiment_resumes_and_says_what_it_cannot_measure(
    load, sql_rows, warehouse, monkeypatch
):
    load(mesh_xml(), json_lines(labelled_records(150)))
    run, fitted = Trial.run, []

    def interrupted_once(trial):
        fitted.append((trial.learner, trial.problem.matrix.shape, trial.problem.matrix.sum()))
        if len(fitted) == 4:
            raise KeyboardInterrupt
        return run(trial)

    monkeypatch.setattr(Trial, "run", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        run_experiment("feature-engineering", settings=SETTINGS)
    outcome = run_experiment("feature-engineering", settings=SETTINGS)
    assert outcome.count_reused_cells == 3
    assert fitted[0] not in fitted[4:8]

    numbers = pl.read_parquet(outcome.page.with_name("numbers.parquet"))
    assert numbers["table"].unique().sort().to_list() == [
        f"table_{n}" for n in (*"12345", "6a", "6b")
    ]
    assert (numbers["measured"].is_null() == numbers["reason"].is_not_null()).all()
    table_2 = numbers.filter(table="table_2", column="SVM for F").rows_by_key(
        "row", named=True, unique=True
    )
    assert table_2["Unigram"]["measured"] > 0.95
    assert table_2["Unigram"]["published"] == 0.492
    assert "structured abstracts" in table_2["Argumentative"]["reason"]
    assert "0 records with authors" in table_2["Author (records with authors)"]["reason"]
    assert "Figure 1" in outcome.page.read_text("utf-8")
    [(kind, f)] = sql_rows(
        """select kind, (scores -> 'table_2' -> 'Unigram' ->> 'SVM')::double from runs"""
    )
    assert (kind, f > 0.95) == ("experiment", True)


def test_too_few_documents_are_refused(load, cli):
    load(json_lines(labelled_records(20)))
    assert "needs 60 different labelled texts" in cli("experiment feature-engineering").err
