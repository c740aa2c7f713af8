"""The part of training that ends in the SVMs."""

import numpy as np
from scipy import sparse

from citemesh.indexer.tasks import Tasks
from citemesh.indexer.training_run import Stage, Workshop
from citemesh.learners.stored_matrices import (
    save_matrix,
)
from citemesh.learners.svm import Svms
from citemesh.learners.svm_fitting import similar_blocks

_POOL = Stage("Finding candidate headings", 0.24, 0.36)
_EXAMPLES = Stage("Choosing examples", 0.36, 0.4)
_SVMS = Stage("Training an SVM for each heading", 0.4, 0.65)
_MIN_SVM_TASKS, _EXAMPLES_PER_SVM_TASK = 32, 500_000


def fit_svms(shop: Workshop) -> Svms:
    """Also shelves `svm_scores`: out of fold, for the pools of the rankers' documents."""
    shop.each(_POOL, Tasks.find_candidates, shop.ranked)
    shop.each(_EXAMPLES, Tasks.choose_examples, shop.batches)
    shop.stack("targets", shop.batches, "labels", "targets_by_document")
    shop.transpose("targets_by_document", "targets", shop.settings.svm.max_examples)
    shop.stack("pool_cells", shop.ranked, "labels")
    shop.transpose("pool_cells", "proposed")
    targets, proposed = shop.matrix("targets"), shop.matrix("proposed")
    blocks = similar_blocks(targets, shop.settings.svm)
    # Blocks come in falling size, so that every n-th makes tasks of equal size.
    count = min(max(_MIN_SVM_TASKS, targets.nnz // _EXAMPLES_PER_SVM_TASK), len(blocks))
    shares = [(number, blocks[number::count]) for number in range(count)]
    del targets

    biases = np.full(proposed.shape[0], np.nan, np.float32)
    scores = np.full(proposed.nnz, np.nan, np.float32)
    for labels, their_biases, their_scores in shop.each(_SVMS, Tasks.fit_svms, shares):
        biases[labels] = their_biases
        cells = [np.arange(*proposed.indptr[label : label + 2]) for label in labels]
        scores[np.concatenate(cells)] = their_scores
    by_label = sparse.csr_array((scores, proposed.indices, proposed.indptr), proposed.shape)
    save_matrix(shop.shelf.folder / "svm_scores", by_label.T.tocsr())

    shape = (len(biases), len(shop.shelf["vocabulary"]))
    shop.stack_parts("svm_weights", range(count), shape, "weights_by_label")
    shop.transpose("weights_by_label", "svm_weights")
    return Svms(shop.matrix("svm_weights"), biases)
