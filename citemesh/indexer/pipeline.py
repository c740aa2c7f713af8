"""The default model, declared once. Training, prediction and explanation all run this graph.

Each file under sql/model is one relation. The steps and learners here fill the gaps between them:

    families -> vector_matrix -> similar_documents -> pool -> svm_scores -> shortlist
    -> first_signals -> first_scores -> finalists -> second_signals -> ranker_scores -> scores

Every file in sql/model/sources adds to the shortlist, and every file in sql/model/signals to the
second ranker's input. The package `details` adds qualifiers and the rest of a MEDLINE record.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from citemesh.features.annotators.installed import installed_steps
from citemesh.features.families import Family
from citemesh.features.relations import LEARNED, built_in_families, feature_graph
from citemesh.features.values import feature_values
from citemesh.indexer import (
    dense,
    details,
    excerpts,
    explanation,
    fitting,
    lookups,
    own_signals,
    steps,
)
from citemesh.indexer.batches import Sample
from citemesh.indexer.training_run import Learner
from citemesh.learners.svm import Svms
from citemesh.store import sql_files
from citemesh.store.graph import Computed, Graph, Step
from citemesh.store.sealed import Relations, Script
from citemesh.store.sql_files import Definitions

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
    "excerpt_scores": Step(("excerpts", "new_batch"), excerpts.scores),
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
    ("second_ranker", "held_out_scores"): Learner(
        ("second_signals", "training_labels", "training_headings", "familiarity",
         "score_bounds", "narrower_finalists"), Sample.RANKED,
        fitting.fit_second_ranker, "Training the ranker", until=0.95,
    ),
}  # fmt: skip


@dataclass(frozen=True)
class Pipeline:
    """What varies between models, by name. A model's card keeps it."""

    families: Sequence[str] = ()
    sources: Sequence[str] = field(default_factory=lambda: [*sql_files.model("sources")])
    signals: Sequence[str] = field(default_factory=lambda: [*sql_files.model("signals")])
    own_candidates: Sequence[str] = ()
    own_signals: Sequence[str] = ()
    annotators: Sequence[str] = ()
    encoder: str | None = None  # Of the embeddings, if any.
    details: Sequence[str] = ()  # The kinds that it learns, such as qualifiers.

    def graph(self, definitions: Definitions) -> Graph:
        """The `definitions` are a stored model's SQL or a user's, and override this release's."""
        graph = {**feature_graph(), **sql_files.model(*LAYERS), **_STEPS, **details.graph()}
        graph |= installed_steps(name for name in self.annotators if name != "embeddings")
        mapped = details.mapped_labels(self.details)
        sources = [*self.sources, *mapped]
        first_signals: list[str] = []
        if self.encoder:
            graph |= dense.graph(self.encoder)
            sources += dense.SOURCES
            first_signals += dense.SIGNALS
        for name, step in self._own_steps():
            graph[name] = step
            first_signals.append(name)
        sources += [f"{name}_proposals" for name in self.own_candidates]
        if first_signals:  # They pass through `finalists` to the second ranker too.
            graph["built_in_signals"] = graph["first_signals"]
            graph["first_signals"] = Step(
                ("built_in_signals", *first_signals), steps.joined_signals
            )
        return graph | {
            "feature_values": feature_values(self.families),
            "proposed_labels": Script((*sources,), partial(_unite, sources)),
            "second_signals": Step(("finalists", *self.signals, *mapped), steps.joined_signals),
            **definitions,
        }

    def _own_steps(self) -> Iterator[tuple[str, Step]]:
        for name in self.own_candidates:
            function = partial(own_signals.as_source, name)
            yield f"{name}_proposals", Step((name, "labels", "doc_ids"), function)
        for name in self.own_signals:
            function = partial(own_signals.as_signal, name)
            yield f"{name}_values", Step((name, "labels", "doc_ids"), function)
        for name in {Family.of(label).name: None for label in self.families}:
            if name not in built_in_families():
                yield f"{name}_total", Step((name,), partial(own_signals.family_total, name))

    def training_graph(self, definitions: Definitions) -> Graph:
        """Differs only in that no document meets an SVM that has seen it, and in what is hidden."""
        graph: dict[str, str | Computed] = dict(self.graph(definitions))
        hiding = sql_files.model("hiding")
        graph |= {f"whole_{name}": graph[name] for name in hiding if name in graph} | hiding
        graph["svm_scores"] = Step(
            ("batch_rows", "doc_ids", "held_out_svm_scores"), steps.held_out_svm_scores
        )
        learners = (dense.LEARNERS if self.encoder else {}) | _LEARNERS
        graph |= {name: learner for names, learner in learners.items() for name in names}
        return {**graph, **details.training_graph(self.details)}


def learned_names() -> set[str]:
    """All that is learned from the training documents together."""
    fitted = (name for names in _LEARNERS for name in names)
    return {*LEARNED, *sql_files.model("statistics"), *fitted, *dense.LEARNED} | details.LEARNED


def reserved_names() -> set[str]:
    """Those that a user's own relation cannot have."""
    given = {
        "batch_lookups",
        "batch_rows",
        "new_batch",
        "explained",
        "own_folds",
        "built_in_signals",
        "earlier_vocabulary",
        *sql_files.model("updating"),
    }
    return {*Pipeline(encoder="any").training_graph({}), *given, *learned_names()}


def _unite(sources: list[str], relations: Relations) -> None:
    relations.build(*sources, as_views=True)
    for name in sources:
        relations.append("proposed_labels", "select doc_id, label_id from query_table($1)", [name])
