"""Scoring a model against the headings that indexers assigned."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import polars as pl

from citemesh.model.base import Model
from citemesh.model.choices import Policy
from citemesh.model.held_out import gives_probabilities
from citemesh.readers.format import ReadOptions
from citemesh.runtime.errors import InputError, ModelError, WarehouseError
from citemesh.runtime.locations import StrPath
from citemesh.runtime.progress import Progress
from citemesh.scoring.details import measure_details
from citemesh.scoring.measured_on import MeasuredOn, System, describe, read_gold
from citemesh.scoring.measures import judge, micro, tally
from citemesh.scoring.metrics import (
    Metrics,
    measure,
    measure_by_frequency,
    measure_by_threshold,
    measure_hierarchically,
    reliability,
)
from citemesh.store import sql_files, warehouse_file
from citemesh.store.database import Database
from citemesh.store.selection import DocIds, select_documents
from citemesh.vocabulary.choosing import use_model_vocabulary
from citemesh.vocabulary.current import Vocabulary
from citemesh.workflows.ingest import ingest
from citemesh.workflows.predict import predict_documents


@dataclass
class Evaluation:
    measured_on: MeasuredOn
    metrics: Metrics
    # Scores of human-indexed and of machine-indexed documents, apart.
    by_indexing: dict[str, dict[str, float]]
    gold: pl.DataFrame = field(repr=False)
    candidates: pl.DataFrame = field(repr=False)
    model: Model = field(repr=False)
    vocabulary: Vocabulary = field(repr=False)
    # By kind, such as qualifiers: scores on the documents whose records can carry it.
    details: dict[str, dict[str, float]] = field(default_factory=dict)

    @property
    def scores_are_probabilities(self) -> bool:
        return gives_probabilities(self.model.card)

    @cached_property
    def hierarchical(self) -> dict[str, float]:
        """Empty where the vocabulary's hierarchy is unknown."""
        if self.vocabulary.ancestors.is_empty():
            return {}
        return measure_hierarchically(self.gold, self.candidates, self.vocabulary.ancestors)

    @cached_property
    def by_frequency(self) -> pl.DataFrame:
        """Micro scores by the number of training documents that carry a heading."""
        counts = self.model.heading_counts
        return measure_by_frequency(self.metrics.by_heading, counts)

    @cached_property
    def judged(self) -> pl.DataFrame:
        """The candidates, and whether each is right."""
        return judge(self.candidates, self.gold)

    @property
    def reliability(self) -> pl.DataFrame:
        return reliability(self.judged)

    @property
    def by_threshold(self) -> pl.DataFrame:
        """Micro precision, recall and F at thresholds in steps of 0.02, with no limit."""
        return measure_by_threshold(self.judged, len(self.gold))

    def to_dict(self) -> dict[str, Any]:
        return {
            "measured_on": asdict(self.measured_on),
            "scores_are_probabilities": self.scores_are_probabilities,
            **self.metrics.overall,
            **self.hierarchical,
            "details": self.details,
            "by_indexing": self.by_indexing,
            "by_frequency": self.by_frequency.to_dicts(),
            "reliability": self.reliability.to_dicts(),
            "headings": self.metrics.by_heading.to_dicts(),
        }


def evaluate_documents(
    model: Model,
    warehouse: Database,
    where: str | None,
    allow_training_documents: bool,
    progress: Progress,
    vocabulary: Vocabulary,
    policy: Policy,
) -> Evaluation:
    use_model_vocabulary(warehouse, vocabulary)
    doc_ids = select_documents(warehouse, where, labelled=True)
    if not len(doc_ids):
        raise WarehouseError(
            f"none of these documents has both text and {vocabulary.name} headings; "
            "evaluate on indexed records"
        )
    documents = evaluated_documents(model, warehouse, doc_ids)
    count_seen = int(documents["is_training_document"].sum())
    if count_seen and not allow_training_documents:
        raise ModelError(
            f"{count_seen:,} of these {len(documents):,} documents were in the model's training "
            "set, which would flatter it; choose others, or pass --allow-training-documents"
        )
    assigned = vocabulary.with_known_ids(read_gold(warehouse, doc_ids))
    gold = policy.without_left_out(assigned)
    if model.scope is not None:
        gold = gold.filter(pl.col("descriptor_ui").is_in(model.scope))
    if gold.is_empty():
        raise InputError(
            "these documents have no heading that the model may suggest; choose others"
        )
    batches = predict_documents(model, warehouse, doc_ids, progress, policy)
    scored, detailed = zip(*((batch.candidates, batch.details) for batch in batches), strict=True)
    candidates, details = pl.concat(scored), {}
    if kinds := policy.detail_cut_offs:
        script = sql_files.script("evaluation/selected_details")
        given = policy.without_left_out(warehouse.frame(script, selected_documents=doc_ids))
        details = measure_details(given, pl.concat(detailed).filter("is_suggested"), kinds)
    metrics = measure(gold, candidates, doc_ids)
    names = warehouse.frame("select descriptor_ui, name from descriptors")
    names = pl.concat([candidates.select(names.columns), names]).unique(
        "descriptor_ui", keep="first"
    )
    metrics.by_heading = metrics.by_heading.join(
        names, on="descriptor_ui", how="left", maintain_order="left"
    ).select(
        "descriptor_ui", pl.coalesce("name", "descriptor_ui"), pl.exclude("descriptor_ui", "name")
    )
    groups = documents.sort("indexed_by").partition_by("indexed_by", as_dict=True)
    by_indexing = {
        str(name): metrics.overall
        if len(groups) == 1
        else measure(gold, candidates, members["doc_id"].to_numpy()).overall
        for (name,), members in groups.items()
    }
    excluded = vocabulary.terms.filter(
        "is_preferred",
        pl.col("descriptor_ui").is_in(set(policy.left_out) - set(vocabulary.removed)),
    )
    name = f"the model {model.path.name}" if model.path else "the model"
    measured_on = describe(
        warehouse,
        doc_ids,
        model.scope,
        policy.left_out,
        where=where,
        count_training_documents=count_seen,
        count_unrecognisable_documents=model.card.get("trained_on", {}).get(
            "count_documents_that_evaluate_cannot_recognise", 0
        ),
        systems=[as_system(name, model, assigned, candidates.filter("is_suggested"), policy)],
        limit=policy.limit,
        excluded=dict(excluded.sort("term").select("descriptor_ui", "term").rows()),
    )
    return Evaluation(
        measured_on, metrics, by_indexing, gold, candidates, model, vocabulary, details
    )


def evaluated_documents(model: Model, warehouse: Database, doc_ids: DocIds) -> pl.DataFrame:
    """doc_id, indexed_by and is_training_document."""
    trained_on = model.training_documents
    if "title" not in trained_on.columns:
        trained_on = trained_on.with_columns(title=pl.lit(None, pl.String))
    return warehouse.frame(
        sql_files.script("evaluation/evaluated_documents"),
        [model.card.get("format_version") == 1],
        selected_documents=doc_ids,
        training_documents=trained_on,
    )


def as_system(
    name: str,
    model: Model | None,
    assigned: pl.DataFrame,
    suggested: pl.DataFrame,
    policy: Policy | None = None,
) -> System:
    """`assigned` is all that the indexers assigned. Without a model, the suggestions were given."""
    recall = micro(tally(assigned, suggested))["recall"]
    if model is None:
        return System(name, None, recall)
    lookups = [what for what in ("contexts", "cited_headings") if getattr(model.lookups, what)]
    return System(name, policy.cut_off if policy else model.card["cut_off"], recall, lookups)


def evaluate_files(
    model: Model,
    paths: Iterable[StrPath],
    options: ReadOptions,
    where: str | None,
    allow_training_documents: bool,
    progress: Progress,
    vocabulary: Vocabulary,
    policy: Policy,
) -> Evaluation:
    with warehouse_file.in_memory() as staging:
        # Headings that the files give by name resolve through the vocabulary of the model.
        with staging.registered(model_terms=vocabulary.terms):
            staging.run("load/adopt_model_terms")
        report = ingest(staging, paths, options, progress)
        if faults := report.failures + report.rejections:
            raise InputError(faults[0])
        if not report.counts["record"]:
            raise InputError("the input holds no articles; give files with text and headings")
        evaluation = evaluate_documents(
            model, staging, where, allow_training_documents, progress, vocabulary, policy
        )
    measured_on = replace(evaluation.measured_on, source="the given files")
    return replace(evaluation, measured_on=measured_on)
