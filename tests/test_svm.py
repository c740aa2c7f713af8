from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from citemesh.learners.neighbours import nearest
from citemesh.learners.svm import Svms, SvmSettings
from citemesh.learners.svm_fitting import Examples, fit_blocks, similar_blocks
from citemesh.learners.svm_kernel import compiled
from citemesh.scoring.cut_offs import best_cut_off

EXACT = SvmSettings(
    cost=1.0, passes=60, weight_floor=0.0, min_examples=5, bias_prior=0, bias_scale=1
)


@pytest.fixture(scope="module")
def problem():
    rng = np.random.default_rng(0)
    vectors = sparse.random_array((300, 80), density=0.15, rng=rng, dtype=np.float32, format="csr")
    vectors = sparse.csr_array(normalize(vectors))
    noisy = vectors @ rng.normal(size=(80, 11)) + rng.normal(scale=0.3, size=(300, 11))
    assigned = noisy > np.quantile(noisy, 0.8, axis=0)
    assigned[2:, 10] = False
    folds = (np.arange(300) % 7).astype(np.int8)
    return vectors, assigned, folds, *fitted(vectors, assigned, folds, EXACT)


def fitted(vectors, assigned, folds, settings):
    """The SVMs, and the out-of-fold scores of documents by labels."""
    targets = sparse.csr_array(np.where(assigned.T, 1, -1).astype(np.int8))
    blocks = similar_blocks(targets, settings)
    result = fit_blocks(Examples(vectors, targets, targets, folds), settings, blocks)
    order = np.argsort(result.labels)
    svms = Svms(result.weights[order].T.tocsr(), result.biases[order])
    return svms, result.scores.reshape(-1, len(folds))[order].T


def oracle(vectors, is_positive):
    return LinearSVC(C=1.0, tol=1e-6, dual=True, max_iter=10_000).fit(vectors, is_positive)


def mean_of_folds(vectors, is_positive, folds):
    """For all the vectors, from as many as there are `folds`."""
    rows = (np.flatnonzero(folds != fold) for fold in set(folds))
    return np.mean([oracle(vectors[r], is_positive[r]).decision_function(vectors) for r in rows], 0)


@pytest.mark.parametrize("label", range(10))
def test_scores_agree_with_the_mean_of_linear_svc_over_the_folds(problem, label):
    vectors, assigned, folds, svms, _ = problem
    scores = svms.score(vectors, np.arange(300), np.full(300, label))
    expected = mean_of_folds(vectors, assigned[:, label], folds)
    np.testing.assert_allclose(scores, expected, atol=2e-3)


@pytest.mark.parametrize("fold", [0, 6])
def test_held_out_scores_agree_with_linear_svc_trained_without_the_fold(problem, fold):
    vectors, assigned, folds, _, held_out = problem
    inside, outside = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
    expected = oracle(vectors[outside], assigned[outside, 3]).decision_function(vectors[inside])
    np.testing.assert_allclose(held_out[inside, 3], expected, atol=2e-3)


def test_a_rare_heading_has_no_svm(problem):
    *_, svms, held_out = problem
    assert len(svms.biases) == held_out.shape[1] == 10


def test_a_block_learns_from_its_first_examples_and_scores_all(problem):
    vectors, assigned, folds, *_ = problem
    svms, held_out = fitted(vectors, assigned, folds, replace(EXACT, max_examples=200))
    expected = mean_of_folds(vectors, assigned[:, 3], folds[:200])
    scores = svms.score(vectors, np.arange(300), np.full(300, 3))
    np.testing.assert_allclose(scores, expected, atol=2e-3)
    assert np.isfinite(held_out[200:, 3]).all()


def test_neighbours_agree_with_dense_cosine(problem):
    vectors = problem[0]
    found = nearest(vectors, vectors.T.tocsr(), 5).toarray()
    dense = (vectors @ vectors.T).toarray()
    np.testing.assert_allclose(np.sort(found)[:, -5:], np.sort(dense)[:, -5:], atol=1e-6)


def test_cut_off_lies_between_the_best_set_and_the_rest():
    scores = np.array([0.9, 0.7, 0.5, 0.3, 0.1], np.float32)
    is_right = np.array([True, False, True, False, False])
    assert best_cut_off(scores, is_right, count_gold=2) == pytest.approx(0.4)


@pytest.mark.parametrize("count_dense", [0, 7, 1000])
def test_dense_and_sparse_weights_give_the_same_scores(monkeypatch, count_dense):
    monkeypatch.setattr("citemesh.learners.svm._MAX_DENSE_FEATURES", count_dense)
    random = np.random.default_rng(0)
    weights, vectors = (
        sparse.random_array(shape, density=0.5, format="csr", dtype=np.float32, rng=random)
        for shape in ((20, 30), (5, 20))
    )
    biases = random.random(30, np.float32)
    rows, labels = np.unravel_index(random.permutation(150)[:60], (5, 30))
    expected = ((vectors @ weights).toarray() + biases)[rows, labels]
    assert Svms(weights, biases).score(vectors, rows, labels) == pytest.approx(expected, abs=1e-5)


def test_the_kernels_compile_where_no_cache_can_be_written(monkeypatch):
    # Numba may use only the folder that the user names, and none is named.
    monkeypatch.setattr("numba.config.CACHE_LOCATOR_CLASSES", "UserProvidedCacheLocator")
    monkeypatch.setattr("numba.config.CACHE_DIR", "")
    assert compiled(lambda number: number + 1)(1) == 2
