"""An experiment that leaves a row in `runs`."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from citemesh.experiments.running import Run
from citemesh.store import sql_files
from citemesh.store.selection import select_documents
from citemesh.workflows.runs import RunRecord
from citemesh.writers.report import Report


def recorded(name: str, experiment: Callable[[Run], Report]) -> Callable[[Run], Report]:
    """The scores are the report's tables, by table, row and column."""

    def run_and_record(run: Run) -> Report:
        doc_ids = select_documents(run.warehouse, run.where, labelled=True)
        record = RunRecord(run.warehouse, "experiment", run.where, doc_ids)
        report = experiment(run)
        scores: dict[str, Any] = {}
        for table, row, column, measured, *_ in report.frames()["numbers"].rows():
            is_number = measured == measured  # JSON has no NaN.
            scores.setdefault(table, {}).setdefault(row, {})[column] = (
                measured if is_number else None
            )
        files = sorted(sql_files.SQL_ROOT.rglob("*.sql"))
        sql = {f"{file.parent.name}/{file.stem}": file.read_text("utf-8") for file in files}
        settings = asdict(run.settings) if run.settings else {}
        record.save(name, settings, scores, sql_digest=sql_files.digest(sql))
        return report

    return run_and_record
