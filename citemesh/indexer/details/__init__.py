"""What a MEDLINE record has besides its headings, as a part of the default model's graph.

Each kind of detail has a ranker over signals in sql/model/details. Qualifiers and publication types
also have an SVM each, which scores the whole document:

    vector_matrix -> qualifier_margins -> qualifier_signals -> qualifier_scores
    vector_matrix -> type_margins -> type_signals -> type_scores
    second_signals, major_signals -> major_scores
    concept_phrases -> possible_concepts -> concept_matches -> concept_signals -> concept_scores

The rankers of qualifiers and major topics tell how likely one is if its heading is right. Times the
heading's score, that is the score that users see.
"""

from collections.abc import Iterable, Sequence
from functools import partial

import polars as pl
import pyarrow as pa

from citemesh.indexer.batches import Sample
from citemesh.indexer.details import fitting, steps
from citemesh.indexer.details.steps import PREFIXES
from citemesh.indexer.settings import Settings
from citemesh.indexer.training_run import Learner
from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.graph import Computed, Graph, Step
from citemesh.store.selection import DocIds

_MIN_DOCUMENTS = 20  # That have a kind, for it to be learned.
_COUNT_MARGINS = {"qualifier": 12, "type": 4}  # The best of a document's go on to the ranker.
COPIED = ("allowed_qualifiers", "supplementary_concepts", "supplementary_terms")
_NOT_KEPT = ("concept_spellings", "rarest_words", "rarest_spellings", "taught_labels")


def training_details(
    warehouse: Database, documents: pa.Table, settings: Settings
) -> tuple[list[str], pa.Table]:
    """The kinds that these documents can teach, and the relation `training_details`."""
    counted = documents["doc_id"][: settings.statistics_documents].to_numpy()
    details = details_of(warehouse, counted, settings.descriptors_only)
    ranked = documents["doc_id"][: settings.ranker_documents].to_numpy()
    having = details.drop_nulls("code").filter(pl.col("doc_id").is_in(pl.Series(ranked).implode()))
    kinds = [k for k in PREFIXES if having.filter(kind=k)["doc_id"].n_unique() >= _MIN_DOCUMENTS]
    return kinds, details.to_arrow()


def details_of(warehouse: Database, doc_ids: DocIds, is_descriptors_only: bool) -> pl.DataFrame:
    chosen = doc_ids[:0] if is_descriptors_only else doc_ids
    script = sql_files.script("evaluation/selected_details")
    return warehouse.frame(script, selected_documents=chosen)


def outputs(kinds: Iterable[str]) -> list[str]:
    return [f"{PREFIXES[kind]}_scores" for kind in kinds]


def mapped_labels(kinds: Iterable[str]) -> list[str]:
    """The relations that are a source of the shortlist, and a signal of the second ranker."""
    return ["mapped_labels"] * ("concepts" in kinds)


def graph() -> Graph:
    nodes: dict[str, str | Computed] = {
        **sql_files.model("detail_statistics", "details"),
        **{name: Step(("source_warehouse",), partial(_copied, name)) for name in COPIED},
        "rarest_stems": Step(("rarest_spellings",), steps.with_stems),
        "concept_index": Step(("concept_phrases", "concepts"), steps.ConceptIndex),
        "possible_concepts": Step(("concept_index", "document_stems"), steps.ConceptIndex.find),
        "major_inputs": Step(("major_signals", "second_signals"), steps.major_inputs),
    }
    for prefix, count in _COUNT_MARGINS.items():
        nodes[f"{prefix}_margins"] = Step(
            ("doc_ids", "vector_matrix", f"{prefix}_weights", f"{prefix}_biases"),
            partial(steps.margins, count),
        )
        nodes[f"neighbour_{prefix}s"] = Step(
            ("similar_documents", f"{prefix}_flags"), steps.neighbour_classes
        )
    for kind, prefix in PREFIXES.items():
        reads = (steps.signals_of(kind), f"{prefix}_ranker", *steps.NAMED_BY[kind])
        nodes[f"{prefix}_scores"] = Step(reads, partial(steps.scored, kind))
    return nodes


def training_graph(kinds: Sequence[str]) -> Graph:
    """What training adds and replaces."""
    nodes: dict[str, str | Computed] = {
        "likely_labels": sql_files.model("detail_statistics")["taught_labels"]
    }
    for kind in kinds:
        if (prefix := PREFIXES[kind]) in _COUNT_MARGINS:
            nodes[f"{prefix}_margins"] = Step(
                ("doc_ids", "batch_rows", f"held_out_{prefix}_margins"),
                partial(steps.held_out_margins, _COUNT_MARGINS[prefix]),
            )
            nodes |= dict.fromkeys(_svm_parts(prefix), Learner(
                ("training_vectors", "training_classes", "training_details", "detail_classes"),
                Sample.RANKED, partial(fitting.fit_svms, kind), "Training SVMs", until=0.3,
            ))  # fmt: skip
    reads = ("held_out_scores", "training_labels", "detail_classes")
    learner = Learner(
        (*reads, *map(steps.signals_of, kinds)), Sample.RANKED,
        partial(fitting.fit_rankers, [*kinds]), "Training the further rankers", until=1.0,
    )  # fmt: skip
    return nodes | {f"{PREFIXES[kind]}_ranker": learner for kind in kinds}


def _svm_parts(prefix: str) -> list[str]:
    return [
        *(f"{prefix}_{n}" for n in ("weights", "biases", "flags")),
        f"held_out_{prefix}_margins",
    ]


def _copied(name: str, warehouse: Database) -> pa.Table:
    return warehouse.arrow(sql_files.script(f"training/{name}"))


LEARNED = {
    "training_details",
    *sql_files.model("detail_statistics").keys() - {*_NOT_KEPT},
    *(f"{prefix}_ranker" for prefix in PREFIXES.values()),
    *(name for prefix in _COUNT_MARGINS for name in _svm_parts(prefix)),
}
