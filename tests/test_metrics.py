from math import log2

import polars as pl
import pytest

from citemesh.metrics import measure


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
