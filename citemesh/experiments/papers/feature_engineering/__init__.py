"""Jimeno Yepes et al. 2015: which features help to assign the most frequent headings."""

from citemesh.experiments.papers.feature_engineering import conclusions, tables
from citemesh.experiments.papers.feature_engineering.design import (
    ADA_OVER,
    SVM_F,
    FeatureStudySettings,
)
from citemesh.experiments.papers.feature_engineering.study import Study
from citemesh.experiments.recorded import recorded
from citemesh.experiments.running import Experiment, Run
from citemesh.writers.report import Report


def run(given: Run) -> Report:
    study = Study(given)
    study.measure_all()
    verdicts = conclusions.judge(study)
    return Report(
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
            tables.table_6(study, SVM_F),
            tables.table_6(study, ADA_OVER),
            tables.figure_1(study),
            tables.family_sizes(study),
            tables.all_scores(study),
        ],
    )


EXPERIMENT = Experiment(recorded("feature-engineering", run), FeatureStudySettings())
