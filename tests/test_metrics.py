from math import log2

import polars as pl
import pytest

from citemesh.scoring.metrics import measure, measure_by_frequency, measure_hierarchically
from citemesh.vocabulary.current import Vocabulary


def test_a_case_worked_by_hand():
    # Document 1: A right, X wrong, B shortlisted only. Document 2: A right, C never proposed.
    gold = pl.DataFrame({"doc_id": [1, 1, 2, 2, 3], "descriptor_ui": ["A", "B", "A", "C", "A"]})
    candidates = pl.DataFrame(
        [(1, "A", 1, True), (1, "X", 2, True), (1, "B", 3, False), (2, "A", 1, True)],
        ["doc_id", "descriptor_ui", "rank", "is_suggested"],
        orient="row",
    )
    metrics = measure(gold, candidates)
    ideal = 1 + 1 / log2(3)
    assert metrics.overall == pytest.approx(
        {
            "count_documents": 3,
            "micro_precision": 2 / 3,
            "micro_recall": 2 / 5,
            "micro_f": 4 / 8,
            "document_precision": (1 / 2 + 1 + 0) / 3,
            "document_recall": (1 / 2 + 1 / 2 + 0) / 3,
            "document_f": (1 / 2 + 2 / 3 + 0) / 3,
            "macro_precision": (1 + 0) / 2,
            "macro_recall": (2 / 3 + 0 + 0) / 3,
            "macro_f": (4 / 5 + 0 + 0) / 3,
            "precision_at_1": 2 / 3,
            "precision_at_5": 3 / 15,
            "precision_at_10": 3 / 30,
            "ndcg_at_10": (1.5 / ideal + 1 / ideal + 0) / 3,
            "shortlist_recall": 3 / 5,
        }
    )
    assert metrics.by_heading.row(0) == pytest.approx(("A", 3, 2, 2, 1, 2 / 3, 0.8))


def test_a_near_miss_earns_its_shared_ancestors():
    # Gold: leaf, and so top and middle. Suggested: its sibling, and Male, which is in no tree.
    trees = {"top": "C01", "middle": "C01.1", "leaf": "C01.1.1", "sibling": "C01.1.2"}
    terms = pl.DataFrame({"descriptor_ui": [*trees], "tree_numbers": [[t] for t in trees.values()]})
    gold = pl.DataFrame({"doc_id": [1], "descriptor_ui": ["leaf"]})
    candidates = pl.DataFrame(
        {"doc_id": 1, "descriptor_ui": ["sibling", "Male"], "rank": [1, 2], "is_suggested": True}
    )
    scores = measure_hierarchically(gold, candidates, Vocabulary(terms).ancestors)
    assert list(scores.values()) == pytest.approx([2 / 4, 2 / 3, 4 / 7])


def test_scores_by_frequency():
    by_heading = pl.DataFrame(
        [("unseen", 1, 0, 0), ("four", 2, 1, 1), ("one", 2, 3, 1), ("five", 1, 1, 1)],
        ["descriptor_ui", "count_gold", "count_suggested", "count_right"],
        orient="row",
    )
    counts = pl.DataFrame({"descriptor_ui": ["one", "four", "five"], "count_documents": [1, 4, 5]})
    bands = measure_by_frequency(by_heading, counts)
    assert bands.select("frequency", "f").rows() == [("0", 0), ("1-4", 0.5), ("5-19", 1)]
