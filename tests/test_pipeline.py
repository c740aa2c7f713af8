"""One pipeline serves training and prediction, and a loaded model plans its SQL once."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import citemesh
from citemesh.store import sql_files
from citemesh.store.database import Database


def scores(documents):
    return [{heading["ui"]: heading["score"] for heading in one["headings"]} for one in documents]


def close_to(documents):
    return [pytest.approx(one, abs=1e-3) for one in scores(documents)]


@pytest.mark.parametrize("explain", [False, True])
def test_planned_statements_give_what_unplanned_ones_do(trained, explain):
    records = trained.test_records[:6]
    model = citemesh.load_model(trained.model.path)
    one_by_one = [model.predict(record, explain=explain)[0] for record in records]
    at_once = citemesh.load_model(trained.model.path).predict(records, explain=explain)
    assert scores(one_by_one) == close_to(at_once)
    reasons = [
        [[h.get("reason") for h in one["headings"]] for one in run] for run in (one_by_one, at_once)
    ]
    assert reasons[0] == reasons[1]


def test_no_plan_swells(trained):
    """DuckDB copies an expression wherever its alias is used, so a chain of aliases multiplies."""
    model = citemesh.load_model(trained.model.path)
    for record in trained.test_records[:2]:
        model.predict(record)
    [[statements]] = model.model._database.get()._idle.values()
    assert [query.into for query, plan in statements._plans.items() if len(plan) > 50_000] == []


def test_a_planned_model_answers_other_kinds_of_question_too(trained):
    model, record = citemesh.load_model(trained.model.path), trained.test_records[0]
    plain = [model.predict(record, with_details=False) for _ in range(3)]
    assert scores(model.predict(record, with_authors=True)) == close_to(plain[-1])


def test_later_texts_plan_nothing(trained, monkeypatch):
    model = citemesh.load_model(trained.model.path)
    for record in trained.test_records[:2]:
        model.predict(record)
    statements = []

    def noting(run):
        return lambda self, sql, *rest: statements.append(sql) or run(self, sql, *rest)

    for name in ("execute", "arrow", "small_arrow"):
        monkeypatch.setattr(Database, name, noting(getattr(Database, name)))
    model.predict(trained.test_records[2])
    assert [sql for sql in statements if not sql.startswith("execute ")] == ["begin", "rollback"]
    assert len(statements) > 20


def test_threads_share_a_model(trained):
    records = trained.test_records[:24]
    model = citemesh.load_model(trained.model.path)
    with ThreadPoolExecutor(4) as threads:
        side_by_side = [document for (document,) in threads.map(model.predict, records)]
    assert scores(side_by_side) == close_to(trained.model.predict(records))


def test_one_file_adds_a_signal_a_statistic_or_a_source(trained, monkeypatch):
    added = {
        "model/statistics": {
            "label_counts": """create or replace table label_counts as
                select visible_folds.fold, label_id, count(*) as count_uses from training_labels
                inner join visible_folds on training_labels.fold = seen_fold group by all"""
        },
        "model/signals": {
            "usage": """create or replace view usage as
                select doc_id, label_id, count_uses / count(*) as uses_per_word from finalists
                inner join label_counts using (fold, label_id) inner join tokens using (doc_id)
                group by doc_id, label_id, count_uses"""
        },
        "model/sources": {
            "all_labels": "create or replace view all_labels as select doc_id, label_id "
            "from documents, labels"
        },
    }
    folder = sql_files.folder
    with monkeypatch.context() as patch:
        patch.setattr(sql_files, "folder", lambda name: {**folder(name), **added.get(name, {})})
        path = trained.warehouse.train("pmid <= 100", "model", fast=True).path
    model = citemesh.load_model(path)  # The files are gone, and the model has its own SQL.
    assert "uses_per_word" in model.model.parts["second_ranker"].text
    (batch,) = model.predict_records("Wheeze")
    assert len(batch.candidates) == len(model.model.parts["labels"])
