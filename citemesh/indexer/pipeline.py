"""The default model, declared once. Training, prediction and explanation all run this graph.

Each file under sql/model is one relation. The steps and learners here fill the gaps between them:

    families -> vector_matrix -> similar_documents -> pool -> svm_scores -> shortlist
    -> first_signals -> first_scores -> finalists -> second_signals -> ranker_scores -> scores

Every file in sql/model/sources adds to the shortlist, and every file in sql/model/signals to the
second ranker's input.
"""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from citemesh.features.relations import LEARNED, feature_graph
from citemesh.features.values import feature_values
from citemesh.indexer import explanation, fitting, lookups, steps
from citemesh.indexer.batches import Sample
from citemesh.indexer.training_run import Learner
from citemesh.learners.svm import Svms
from citemesh.store import sql_files
from citemesh.store.graph import Computed, Graph, Step
from citemesh.store.sealed import Relations, Script

LAYERS = (
    "labels",
    "statistics",
    "candidates",
    "sources",
    "ranking",
    "signals",
    "scores",
    "explanation",
)
OUTPUTS = ("scored_candidates", "familiarity")

_STEPS = {
    "vector_matrix": Step(("text_vectors", "doc_ids", "vocabulary"), steps.vector_matrix),
    "similar_documents": Step(
        ("vector_matrix", "doc_ids", "neighbour_index", "model_settings"), steps.similar_documents
    ),
    "looked_up_papers": Step(("reference_lists", "batch_lookups"), lookups.cited_papers),
    "neighbour_labels": Step(
        ("similar_documents", "cited_papers", "added_labels", "label_flags"), steps.neighbour_labels
    ),
    "svms": Step(("svm_weights", "svm_biases"), Svms),
    "svm_scores": Step(("pool", "vector_matrix", "doc_ids", "svms"), steps.svm_scores),
    "first_scores": Step(("first_signals", "first_ranker"), partial(steps.ranked, "first_score")),
    "incoming_stems": Step(("documents", "batch_lookups"), lookups.incoming_stems),
    "ranker_scores": Step(("second_signals", "second_ranker"), partial(steps.ranked, "score")),
    "scored_candidates": Step(("shortlist", "scores", "labels"), steps.scored_candidates),
    "contributions": Step(
        ("explained", "doc_ids", "vector_matrix", "svm_weights"), explanation.contributions
    ),
    "found_passages": Step(
        ("supporting_stems", "documents", "batch_lookups"), lookups.citing_passages
    ),
}

# By the names of what each returns, in the order in which they can be fitted.
_LEARNERS = {
    ("training_vectors", "neighbour_index", "label_flags"): Learner(
        ("vector_matrix", "training_pairs"), Sample.ALL, fitting.fit_neighbours,
        "Computing features", until=0.24,
    ),
    ("svm_weights", "svm_biases", "held_out_svm_scores"): Learner(
        ("pool", "training_vectors", "neighbour_index", "label_flags"), Sample.RANKED,
        fitting.fit_svms, "Training an SVM for each heading", until=0.65,
    ),
    ("first_ranker",): Learner(
        ("first_signals", "training_labels"), Sample.FIRST, fitting.fit_first_ranker,
        "Shortlisting", until=0.73,
    ),
    ("second_ranker",): Learner(
        ("second_signals", "training_labels", "training_headings", "familiarity",
         "score_bounds", "narrower_finalists"), Sample.RANKED,
        fitting.fit_second_ranker, "Training the ranker", until=1.0,
    ),
}  # fmt: skip


class Pipeline(NamedTuple):
    """What varies between models: names of relations, and SQL that overrides this release's."""

    families: list[str]
    sources: list[str]
    signals: list[str]
    definitions: dict[str, str]

    @classmethod
    def built_in(cls, families: Iterable[str], definitions: dict[str, str]) -> Pipeline:
        sources, signals = ([*sql_files.model(layer)] for layer in ("sources", "signals"))
        return cls([*families], sources, signals, definitions)

    def graph(self) -> Graph:
        return {
            **feature_graph(),
            **sql_files.model(*LAYERS),
            **_STEPS,
            "feature_values": feature_values(self.families),
            "proposed_labels": Script((*self.sources,), partial(_unite, self.sources)),
            "second_signals": Step(("finalists", *self.signals), steps.joined_signals),
            **self.definitions,
        }

    def training_graph(self) -> Graph:
        """Differs only in that no document meets an SVM that has seen it, and in what is hidden."""
        graph: dict[str, str | Computed] = dict(self.graph())
        hiding = sql_files.model("hiding")
        graph |= {f"whole_{name}": graph[name] for name in hiding if name in graph} | hiding
        graph["svm_scores"] = Step(
            ("batch_rows", "doc_ids", "held_out_svm_scores"), steps.held_out_svm_scores
        )
        return graph | {name: learner for names, learner in _LEARNERS.items() for name in names}


def learned_names() -> set[str]:
    """All that is learned from the training documents together."""
    fitted = (name for names in _LEARNERS for name in names)
    return {*LEARNED, *sql_files.model("statistics"), *fitted}


def reserved_names() -> set[str]:
    """Those that a user's own relation cannot have."""
    given = {"batch_lookups", "batch_rows", "explained", "own_folds", "source_warehouse"}
    return {*Pipeline.built_in([], {}).training_graph(), *given}


def _unite(sources: list[str], relations: Relations) -> None:
    relations.build(*sources, as_views=True)
    for name in sources:
        relations.append("proposed_labels", "select doc_id, label_id from query_table($1)", [name])
