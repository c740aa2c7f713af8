"""The default model's SQL, on cases small enough to work out by hand."""

from math import log, sqrt

import polars as pl
import pytest

from citemesh.indexer.pipeline import Pipeline
from citemesh.store.sealed import SealedDatabase

# Three training documents: rows 0 and 1 in fold 0, row 2 in fold 1. Fold 2 is for new documents.
TRAINING = {
    "model_settings": (
        "count_folds count_neighbours max_features min_documents lone_families",
        [(2, 2, 3, 2, [9])],
    ),
    "training_documents": (
        "row_no doc_id fold pmid doi text_key year journal_key title",
        [
            (0, 10, 0, 10, "10.1/a", 100, 1990, "j", "T"),
            (1, 11, 0, 11, None, 101, 2000, "j", "T"),
            (2, 12, 1, 12, None, 102, 2010, "k", "T"),
        ],
    ),
    "labels": (
        "label_id descriptor_ui name",
        [(0, "A", "Bone Neoplasms"), (1, "B", "Neoplasms"), (2, "C", "Diseases")],
    ),
    "training_headings": (
        "doc_id descriptor_ui is_major",
        [(10, "A", True), (10, "B", False), (11, "A", False), (11, "B", False), (12, "B", True)],
    ),
    "descriptor_matches": (
        "doc_id descriptor_ui part paragraph_id position count_words phrase_key "
        "is_preferred is_synonym is_nested",
        [
            (10, "A", "title", 1, 1, 2, 7, True, True, False),
            (10, "A", "abstract", 2, 9, 2, 7, True, True, True),
            (12, "A", "abstract", 2, 5, 2, 7, False, True, False),
            (12, "C", "body", 3, 50, 1, 8, True, True, False),
            (12, "C", "body", 3, 60, 1, 8, True, True, False),
        ],
    ),
}
NEW = {"scored_documents": ("doc_id fold text_key", [(1, 2, 999)])}
NEAR = {"neighbours": ("doc_id row_no rank similarity", [(1, 0, 1, 0.4), (1, 2, 2, 0.2)])}
FINALISTS = {
    "finalists": (
        "doc_id label_id fold first_score tree_branch prior",
        [(1, 0, 2, 0.5, 4, 0.1), (1, 1, 2, 0.8, 4, 0.1), (1, 2, 2, 0.05, 5, 0.1)],
    )
}
NAME_WORDS = {
    "label_words": (
        "label_id stem_key stem_start share",
        [(0, 1, "bone", 0.75), (0, 2, "neopl", 0.25), (1, 2, "neopl", 1.0)],
    )
}


def worked(relation, query, **tables):
    """The rows of `query` once `relation` is built from the given tables and the training set."""
    given = {
        name: pl.DataFrame(rows, columns.split(), orient="row").to_arrow()
        for name, (columns, rows) in {**TRAINING, **tables}.items()
        if name != relation
    }
    with SealedDatabase(Pipeline(["stems"]).graph({}), given) as sealed:
        sealed.give(neighbour_labels=sealed.get("training_pairs"))
        return sealed.query(f"from {relation} select {query} order by all").rows()


def close_to(*rows):
    return [pytest.approx(row, abs=1e-5) for row in rows]


def test_a_fold_never_counts_its_own_documents():
    assert worked("fold_sizes", "*") == [(0, 1), (1, 2), (2, 3)]
    counts = "fold, count_assigned, count_major, count_matched, count_matched_right, count_strong"
    assert worked("label_statistics", f"{counts}, mean_year where label_id = 0") == [
        (0, 0, 0, 1, 0, 0, None),
        (1, 2, 1, 1, 1, 1, 1995),
        (2, 2, 1, 2, 1, 1, 1995),
    ]


def test_phrase_journal_and_pair_statistics():
    assert worked("phrase_statistics", "fold, share_right") == close_to(
        (0, 0.3 / 2), (1, 1.3 / 2), (2, 1.3 / 3)
    )
    assert worked("journal_priors", "journal_key, label_id, share where fold = 2") == close_to(
        ("j", 0, 2 / 5), ("j", 1, 2 / 5), ("k", 1, 1 / 4)
    )
    assert worked("label_pairs", "fold, given_id, label_id, share") == close_to(
        (1, 0, 1, 2 / 4), (1, 1, 0, 2 / 4), (2, 0, 1, 2 / 4), (2, 1, 0, 2 / 5)
    )


def test_cues_need_two_documents_outside_the_fold():
    cues = ("doc_id column_no is_repeated", [(10, 5, False), (11, 5, False), (1, 5, True)])
    sizes = ("fold count_documents", [(0, 1000), (1, 1000), (2, 1000)])
    tables = {"document_cues": cues, "fold_sizes": sizes}
    assert worked("cue_statistics", "fold, share where label_id = 0", **tables) == close_to(
        (1, 2 / 5), (2, 2 / 5)
    )
    assert worked("cue_votes", "* where label_id = 0", **tables, **NEW) == close_to(
        (1, 0, 0.4, 0.4, 0.4)
    )


def test_label_relatives_reach_past_the_parents():
    relations = ("concept_id relation related_id", [("A", "parent", "B"), ("B", "parent", "C")])
    found = worked("label_relatives", "*", concept_relations=relations)
    assert found == [(0, 1, 1), (0, 2, 2), (1, 2, 1)]


def test_text_vectors():
    values = [(0, 10, "x", 1), (0, 10, "y", 3), (0, 11, "x", 1), (0, 11, "y", 1), (0, 12, "z", 1)]
    values += [(1, doc_id, "j", 1) for doc_id in (10, 11, 12)]
    tables = {
        "feature_values": ("family_no doc_id feature value", values),
        "families": ("family_no name weight", [(0, "stems", 1.0), (1, "journal", 0.75)]),
    }
    assert worked("vocabulary", "column_no, feature, idf", **tables) == close_to(
        (0, "j", 1), (1, "x", 1 + log(1.5)), (2, "y", 1 + log(1.5))
    )
    # ln(1 + 1) is half of ln(1 + 3), and the families' lengths 1 and 0.75 make 1.25.
    assert worked("text_vectors", "column_no, value where doc_id = 10", **tables) == close_to(
        (0, 0.6), (1, 0.8 / sqrt(5)), (2, 1.6 / sqrt(5))
    )
    assert worked("known_features", "*", **tables) == [(10, 1), (11, 1), (12, 0)]


def test_a_lone_word_has_a_column_and_an_unknown_one_weighs_as_much():
    values = [(0, 10, "x", 1), (0, 11, "x", 1), (0, 12, "x", 1), (0, 12, "z", 1), (1, 12, "j", 1)]
    tables = {
        "model_settings": ("max_features min_documents lone_families", [(9, 2, [0])]),
        "feature_values": ("family_no doc_id feature value", values),
        "families": ("family_no name weight", [(0, "stems", 1.0), (1, "journal", 1.0)]),
    }
    columns = "family_no feature is_lone column_no idf"
    vocabulary = worked("vocabulary", columns.replace(" ", ", "), **tables)
    assert vocabulary == close_to((0, "x", False, 0, 1), (0, "z", True, 1, 1 + log(3)))
    new = [(0, 1, "x", 1), (0, 1, "z", 1), (0, 2, "x", 1), (0, 2, "unheard", 1)]
    tables |= {"feature_values": (tables["feature_values"][0], new)}
    x = 1 / sqrt(1 + (1 + log(3)) ** 2)
    assert worked("text_vectors", "*", vocabulary=(columns, vocabulary), **tables) == close_to(
        (1, 0, x), (1, 1, x * (1 + log(3))), (2, 0, x)
    )


def test_a_training_document_is_not_its_own_neighbour():
    similar = [(10, 0, 1.0), (10, 1, 0.3), (10, 2, 0.5), (1, 0, 0.9), (1, 1, 0.8), (1, 2, 0.1)]
    assert worked(
        "neighbours",
        "doc_id, rank, row_no",
        similar_documents=("doc_id row_no similarity", similar),
        own_folds=("doc_id text_key", [(10, 100)]),
    ) == [(1, 1, 0), (1, 2, 1), (10, 1, 2), (10, 2, 1)]


def test_neighbours_vote_by_squared_similarity():
    assert worked("neighbour_votes", "label_id, votes, major_votes", **NEAR) == close_to(
        (0, 0.8, 0.8), (1, 1, 0.2)
    )
    assert worked("neighbourhoods", "* exclude (expected_year)", **NEAR) == close_to(
        (1, 0.4, 0.3, 1.8)
    )
    shortlist = ("doc_id label_id", [(1, 0)])
    assert worked("neighbour_matches", "*", shortlist=shortlist, **NEAR) == close_to((1, 0, 1, 0.8))


def test_matches_in_abstract_and_body():
    scored = ("doc_id fold", [(10, 0), (12, 1)])
    assert worked("label_matches", "*", scored_documents=scored) == close_to(
        (10, 0, 1, 1, 1, 1, 9, 2, 2, 0.15), (12, 0, 0, 1, 1, 5, 5, 2, 1, 0.65)
    )
    assert worked("body_matches", "*") == [(12, 2, 2, 1)]


def test_loose_matches_find_words_apart():
    tokens = [
        (1, "title", 1, "bone", 1),
        (1, "abstract", 2, "neoplasm", 40),
        (2, "title", 1, "bone", 1),
    ]
    tables = {
        "tokens": ("doc_id part stem_key stem position", tokens),
        "descriptor_phrases": ("descriptor_ui phrase_key stem_keys", [("A", 3, [1, 2])]),
        "stem_weights": ("stem_key idf", [(1, 3.0), (2, 2.0)]),
    }
    assert worked("loose_matches", "*", **tables) == close_to((1, 0, 1, 0.6, 1, 0))


def test_cited_papers_vote_by_pmid_or_doi_but_never_the_document_itself():
    citations = (
        "citing_id reference_no cited_pmid cited_doi",
        [(1, 1, None, "10.1/a"), (1, 2, 12, None), (1, 3, 11, None)],
    )
    scored = ("doc_id text_key", [(1, 101)])
    found = worked(
        "cited_votes",
        "*",
        citations=citations,
        scored_documents=scored,
        added_papers=("doc_id row_no cited_id descriptor_uis", [(2, -1, 5, "")]),
    )
    assert found == close_to((1, 0, 1 / 3), (1, 1, 2 / 3))


@pytest.mark.parametrize(("expected_labels", "count"), [(10.0, 50), (3.0, 24), (1.0, 20)])
def test_the_shortlist_keeps_the_best_scores_and_all_that_is_named(expected_labels, count):
    found = worked(
        "shortlist",
        "label_id",
        svm_scores=("doc_id label_id svm_score", [(1, label, -label / 1) for label in range(60)]),
        neighbour_votes=("doc_id label_id votes", [(1, 55, 0.1)]),
        cue_votes=("doc_id label_id best_cue", [(1, 56, 0.3), (1, 57, 0.2)]),
        proposed_labels=("doc_id label_id", [(1, 58)]),
        neighbourhoods=("doc_id expected_labels", [(1, expected_labels)]),
    )
    assert [label for (label,) in found] == [*range(count), 55, 56, 58]


def test_name_coverage_draws_on_other_likely_headings():
    stems = ("doc_id stem_key stem_start count_uses in_title", [(1, 1, "bone", 2, True)])
    columns = "label_id, name_in_text, name_uses, weakest_word, name_rivals"
    assert worked(
        "name_coverage", columns, document_stems=stems, **FINALISTS, **NAME_WORDS
    ) == close_to((0, 0.75, 1.5, 0.8, 0.2), (1, 0, 0, 0.5, 0.5))


def test_context_coverage():
    stems = ("doc_id stem_key share count_markers", [(1, 2, 0.5, 4.0)])
    assert worked(
        "context_coverage", "*", incoming_stems=stems, **FINALISTS, **NAME_WORDS
    ) == close_to((1, 0, 4, 0.125, 0), (1, 1, 4, 0.5, 0.5))


def test_second_signals_see_parents_children_and_company():

    assert worked(
        "second_signals",
        "label_id, parent_score, child_score, best_co_heading, branch_score where label_id < 2",
        label_relatives=("label_id relative_id distance", [(0, 1, 1)]),
        statements=("doc_id label_id is_stated", [(0, 0, 0)]),
        name_coverage=("doc_id label_id name_length", [(0, 0, 0)]),
        context_coverage=("doc_id label_id count_markers", [(0, 0, 0)]),
        **FINALISTS,
        **NEW,
    ) == close_to((0, 0.8, None, 0.8 * 2 / 5, 0.8), (1, None, 0.5, 0.5 * 2 / 4, 0.5))
