"""Cutting documents into batches of bounded memory."""

import itertools

import numpy as np
import polars as pl
from numpy.typing import NDArray

from citemesh.runtime.resources import count_cores, current, memory_bytes
from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.selection import DocIds

# An abstract's signals cost about as much as 400 words of full text.
_WORDS_PER_DOCUMENT = 400
# A shorter text proposes fewer labels, so its signals cost less: a title's about a quarter.
_LEAST_COST, _COST_PER_WORD = 60, 4
_BATCH_WORDS = 2200 * _WORDS_PER_DOCUMENT
_MEMORY_PER_BATCH = 1_500_000_000  # With its part of what the batches share.
_FINEST_SPLIT = 10  # Below a tenth of a batch, the fixed cost of its statements outweighs a thread.


def document_sizes(warehouse: Database, doc_ids: DocIds) -> pl.DataFrame:
    """count_words and record_id, in the order of `doc_ids`."""
    sizes = warehouse.frame(
        sql_files.script("training/document_lengths"), selected_documents=doc_ids
    )
    return sizes[np.searchsorted(sizes["doc_id"].to_numpy(), doc_ids)]


def count_batches(count_words: NDArray[np.integer]) -> float:
    """How many batches documents of these lengths would fill."""
    return float(_costs(count_words).sum() / _BATCH_WORDS)


def batch_slices(count_words: NDArray[np.integer], count_threads: int = 1) -> list[slice]:
    """Runs of documents of about equal, bounded, memory, which share out evenly among threads."""
    if not len(count_words):
        return []
    costs, filled = _costs(count_words).cumsum(), count_batches(count_words)
    count = min(np.ceil(filled / count_threads) * count_threads, np.ceil(_FINEST_SPLIT * filled))
    ends = np.searchsorted(costs, np.linspace(0, costs[-1], int(count) + 1)[1:], "right")
    edges = np.unique([0, *ends]).tolist()
    return [slice(start, end) for start, end in itertools.pairwise(edges)]


def count_within(count_words: NDArray[np.integer], count_abstracts: int) -> int:
    """How many of the first documents cost as much as so many abstracts. None counts for more."""
    costs = np.minimum(_costs(count_words), _WORDS_PER_DOCUMENT)
    return int(np.searchsorted(costs.cumsum(), count_abstracts * _WORDS_PER_DOCUMENT, "right"))


def count_batch_threads() -> int:
    """How many batches run side by side. Each has one thread."""
    if cluster := current().cluster:
        return cluster.count_threads()
    return max(min(count_cores(), memory_bytes() // _MEMORY_PER_BATCH), 1)


def _costs(count_words: NDArray[np.integer]) -> NDArray[np.int64]:
    words = count_words.astype(np.int64)
    return np.maximum(words, np.minimum(_LEAST_COST + _COST_PER_WORD * words, _WORDS_PER_DOCUMENT))
