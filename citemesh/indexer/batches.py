"""The training documents in batches, and the samples that learners draw on."""

import enum
import itertools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from citemesh.indexer.settings import Settings
from citemesh.store.batches import batch_slices, count_within, document_sizes
from citemesh.store.database import Database
from citemesh.store.selection import DocIds


class Sample(enum.IntEnum):
    """Each holds those before it. The documents' order is as good as random."""

    FIRST = 0  # One batch's worth, for the first ranker.
    RANKED = 1  # For the second ranker.
    COUNTED = 2  # For the statistics.
    ALL = 3


class Batch(NamedTuple):
    number: int
    rows: NDArray[np.int32]  # The `row_no` of each document.
    doc_ids: DocIds
    sample: Sample  # The smallest that it belongs to.


def cut_into_batches(warehouse: Database, doc_ids: DocIds, settings: Settings) -> list[Batch]:
    """Not by the cores or the memory, or the model could vary with the machine."""
    sizes = document_sizes(warehouse, doc_ids)
    count_words, record_ids = sizes["count_words"].to_numpy(), sizes["record_id"].to_numpy()
    count_counted = min(settings.statistics_documents, len(doc_ids))
    count_ranked = count_within(count_words[:count_counted], settings.ranker_documents)
    count_first = batch_slices(count_words[:count_ranked])[0].stop
    edges = (0, count_first, count_ranked, count_counted, len(doc_ids))
    batches: list[Batch] = []
    for sample, (start, end) in zip(Sample, itertools.pairwise(edges), strict=True):
        # A batch of documents that are stored together reads only a part of the warehouse.
        rows = start + np.argsort(record_ids[start:end], kind="stable").astype(np.int32)
        for cut in batch_slices(count_words[rows], count_threads=2):
            batches.append(Batch(len(batches), rows[cut], doc_ids[rows[cut]], sample))
    return batches
