"""One classifier per heading."""

import json

import numpy as np
import pytest
from scipy import sparse
from sklearn.ensemble import AdaBoostClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import citemesh
from citemesh.per_heading.fitting import fit_classifiers
from citemesh.per_heading.problem import Problem
from citemesh.per_heading.settings import LEARNERS, LearnerSettings


@pytest.fixture(scope="module")
def problem():
    """A common heading and a rare one, both noisy."""
    random = np.random.default_rng(0)
    matrix = sparse.csr_array(random.random((1500, 60)) < 0.2, dtype=np.float32)
    signal = matrix @ random.normal(size=(60, 2)) + random.normal(scale=2, size=(1500, 2))
    is_assigned = signal > np.diag(np.quantile(signal, [0.5, 0.95], axis=0))
    return Problem(matrix, is_assigned, np.arange(1500), LearnerSettings(ada_rounds=10))


def margins(learner, problem):
    return fit_classifiers(learner, problem).margins(problem.matrix)


def decisions(estimator, problem, heading=0):
    return estimator.fit(problem.matrix, problem.is_assigned[:, heading])


def liblinear(problem, **options):
    cost = problem.matrix.shape[0] / problem.matrix.nnz
    return LinearSVC(loss="hinge", C=cost, tol=1e-4, max_iter=100_000, **options)


def test_the_svm_is_liblinears(problem):
    expected = decisions(liblinear(problem), problem).decision_function(problem.matrix)
    found = margins("svm", problem)[:, 0]
    assert np.abs(found - expected).mean() < 0.05 * expected.std()
    assert np.mean((found > 0) == (expected > 0)) > 0.98


def test_the_svm_for_f_is_liblinears_weighted_one_with_another_threshold(problem):
    oracle = decisions(liblinear(problem, class_weight="balanced"), problem, 1)
    gaps = margins("svm-f", problem)[:, 1] - oracle.decision_function(problem.matrix)
    assert gaps.std() < 0.05
    assert gaps.mean() < -0.2  # Balanced classes alone suggest a rare heading far too often.


def test_adaboost_and_naive_bayes_are_scikit_learns(problem):
    tree = DecisionTreeClassifier(criterion="entropy", max_depth=3)
    boost = decisions(AdaBoostClassifier(tree, n_estimators=10, random_state=0), problem)
    assert np.array_equal(margins("adaboost", problem)[:, 0] > 0, boost.predict(problem.matrix))
    odds = np.diff(decisions(MultinomialNB(), problem).predict_log_proba(problem.matrix))
    assert margins("naive-bayes", problem)[:, :1] == pytest.approx(odds, abs=1e-4)


def test_oversampling_finds_more_of_a_rare_heading(problem):
    plain, oversampled = (
        (margins(learner, problem)[problem.is_assigned[:, 1], 1] > 0).mean()
        for learner in ("adaboost", "adaboost-oversampled")
    )
    assert oversampled > plain + 0.2


@pytest.mark.parametrize("learner", [name for name in LEARNERS if name != "as-suggested"])
def test_a_heading_of_all_or_no_documents_is_always_or_never_assigned(problem, learner):
    constant = problem._replace(is_assigned=np.tile([True, False], (1500, 1)))
    assert ((margins(learner, constant) > 0) == constant.is_assigned).all()


@pytest.mark.parametrize("learner", LEARNERS)
def test_each_learner_is_saved_and_predicts_for_new_text(trained, tmp_path, learner):
    features = "prc_headings" if learner == "as-suggested" else "unigrams"
    fresh = trained.warehouse.train(
        "pmid <= 300", tmp_path / "m", features=features, learner=learner, headings=["asthma"]
    )
    assert fresh.card["held_out"]["micro_f"] > 0.9
    texts = ["Asthma, wheeze, inhaler and airway", "Diabetes, glucose and pancreas"]
    found = citemesh.load_model(tmp_path / "m").predict(texts)
    assert [[h["name"] for h in record["headings"]] for record in found] == [["Asthma"], []]


def test_punctuation_in_a_feature_name_does_not_stop_lightgbm(trained, write, tmp_path):
    sql = """select doc_id, 'Carcinoma, Non-Small-Cell "Lung": {' || term as feature, 1 as value
        from tokens"""
    model = trained.warehouse.train(
        model=tmp_path / "m", features=write("odd.sql", sql), learner="lightgbm", top=1
    )
    assert model.card["held_out"]["micro_f"] > 0.9


def test_the_command_trains_records_the_run_and_spares_the_default_model(trained, cli):
    card = (trained.model.path / "card.json").read_text()
    line = "train --where 'pmid <= 300' --learner SVM_F --top 1 --heading 'heart attack'"
    done = cli(line, "--features", "unigrams, journal", *trained.options)
    assert "with 2 headings: svm-f on unigrams" in done.out
    assert (trained.model.path / "card.json").read_text() == card
    folder = trained.model.path.with_name("per-heading")
    done = cli("evaluate --where 'pmid > 300' --format json --model", folder, *trained.options)
    by_heading = {row["name"]: row["f"] for row in json.loads(done.out)["headings"]}
    assert by_heading["Myocardial Infarction"] > 0.9
    default, mine = trained.warehouse.sql(
        "from runs where name in (?, ?) order by learner", [str(trained.model.path), str(folder)]
    ).to_dicts()
    assert (mine["features"], mine["condition"]) == (["unigrams", "journal"], "pmid <= 300")
    assert mine["micro_f"] == citemesh.load_model(folder).card["held_out"]["micro_f"]
    assert mine["data_fingerprint"] == default["data_fingerprint"]
    assert mine["sql_digest"] != default["sql_digest"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--learner forest", "choose svm"),
        ("--top 0", "1 to 1,000"),
        ("--learner default --top 5", "every heading"),
        ("--heading Nonsense", "not a MeSH heading"),
        ("--heading AIDS", "no training document carries"),
        ("--top 2 --features unigrams,author_names", "author_names has no feature"),
        ("--learner as-suggested", "ids of the chosen headings"),
        ("--fast --top 3", "setting of the default model"),
        ("--split absent", "no split absent"),
    ],
)
def test_a_wrong_option_gets_one_line(trained, cli, options, cause):
    status, _, err = cli(f"train --model m {options}", *trained.options)
    assert (status, cause in err.splitlines()[-1]) == (1, True)
