"""Jimeno Yepes et al. 2015: which features help to assign the most frequent headings."""

from dataclasses import asdict
from typing import Any

import polars as pl

from citemesh.experiments.papers.feature_engineering import conclusions, tables
from citemesh.experiments.papers.feature_engineering.design import Settings, set_ups
from citemesh.experiments.papers.feature_engineering.study import Study
from citemesh.experiments.report import Report
from citemesh.experiments.running import Experiment, Run
from citemesh.features.families import Choice
from citemesh.lab.runs import RunRecord


def run(given: Run) -> Report:
    study = Study(given)
    doc_ids = pl.concat(study.records.values())["doc_id"].unique().to_numpy()
    record = RunRecord(given.warehouse, "experiment", given.where, doc_ids)
    study.measure_all()
    verdicts = conclusions.judge(study)
    report = Report(
        "Feature engineering for MeSH indexing",
        "Jimeno Yepes, Plaza, Carrillo-de-Albornoz, Mork and Aronson, BMC Bioinformatics 2015, "
        "measured again on this warehouse",
        conclusions.findings(study, verdicts),
        [
            conclusions.listing(verdicts),
            tables.method(study),
            tables.table_1(study),
            tables.table_2(study),
            tables.table_3(study),
            tables.table_4(study),
            tables.table_5(study),
            tables.table_6(study),
            tables.figure_1(study),
            tables.family_sizes(study),
            tables.all_scores(study),
        ],
    )
    families = {label: 1.0 for *_, labels in set_ups() for label in labels}
    record.save(
        "feature-engineering",
        asdict(given.settings),
        {"fitting_seconds": tables.fitting_seconds(study), **_by_table(report)},
        features=[*families],
        sql_digest=Choice(families).sql_digest(),
    )
    return report


def _by_table(report: Report) -> dict[str, Any]:
    scores: dict[str, Any] = {}
    for table, row, column, measured, *_ in report.frames()["numbers"].rows():
        scores.setdefault(table, {}).setdefault(row, {})[column] = measured
    return scores


EXPERIMENT = Experiment(run, Settings())
