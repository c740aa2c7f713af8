"""Training one classifier per heading."""

from dataclasses import asdict
from pkgutil import resolve_name
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from citemesh.features.errors import FeatureError
from citemesh.features.families import DEFAULT_FAMILIES, FeatureNames
from citemesh.features.relations import built_in_families
from citemesh.features.space import FeatureSpace, learn_space
from citemesh.model.held_out import estimate_held_out
from citemesh.per_heading.headings import assignments
from citemesh.per_heading.model import CUT_OFF, PerHeadingModel, candidates, scaled
from citemesh.per_heading.problem import Classifiers, Problem
from citemesh.per_heading.settings import LEARNERS, LearnerSettings
from citemesh.runtime.errors import InputError
from citemesh.runtime.progress import Progress
from citemesh.scoring.measured_on import read_gold
from citemesh.scoring.measures import micro, prefixed, tally
from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.selection import DocIds

_HELD_OUT_ONE_IN = 7


def learner_named(text: str) -> str:
    name = text.strip().lower().replace("_", "-").replace(" ", "-")
    if name not in LEARNERS:
        raise InputError(f"there is no learner {text!r}; choose {', '.join(LEARNERS)}")
    return name


def fit_classifiers(learner: str, problem: Problem) -> Classifiers:
    return resolve_name(LEARNERS[learner])(problem)


def identities(warehouse: Database, doc_ids: DocIds) -> pl.DataFrame:
    return warehouse.frame(
        sql_files.script("training/document_identities"), selected_documents=doc_ids
    )


def fit_per_heading(
    warehouse: Database,
    doc_ids: DocIds,
    features: FeatureNames,
    learner: str,
    headings: pl.DataFrame,
    settings: LearnerSettings,
    progress: Progress,
) -> PerHeadingModel:
    progress("Computing features", 0.0)
    space, matrix = learn_space(warehouse, doc_ids, features, settings.min_documents)
    sizes = {label: len(columns) for label, columns in space.family_columns().items()}
    for label, size in sizes.items():
        if not size and (label not in DEFAULT_FAMILIES or not any(sizes.values())):
            raise FeatureError.for_empty(label)
    documents = identities(warehouse, doc_ids)
    space.columns = space.columns.with_columns(scale=_scales(space, matrix))
    problem = Problem(
        scaled(matrix, space),
        assignments(warehouse, doc_ids, headings),
        documents["text_key"].to_numpy(),
        settings,
        _namesakes(space, headings),
    )
    progress("Scoring held-out documents", 0.3)
    estimate = _estimate(warehouse, learner, problem, doc_ids, headings)
    progress("Training a classifier for each heading", 0.65)
    classifiers = fit_classifiers(learner, problem)
    card = {
        "learner": learner,
        "classifiers": type(classifiers).__name__,
        "features": space.labels,
        "annotators": space.annotators,
        "sql_digest": sql_files.digest(space.definitions),
        "count_features": sizes,
        "count_headings": len(headings),
        "settings": asdict(settings),
        **estimate,
    }
    terms = warehouse.frame(sql_files.script("training/descriptor_terms"))
    frames = {"headings": headings, "training_documents": documents, "terms": terms}
    return PerHeadingModel(card, space, classifiers, frames)


def _scales(space: FeatureSpace, matrix: sparse.csr_array) -> np.ndarray:
    """The root mean square of each of the user's own features, where that is over 1."""
    squares = np.bincount(matrix.indices, np.square(matrix.data, dtype=float), matrix.shape[1])
    is_built_in = space.columns["family"].str.extract("^([^:]*)").is_in([*built_in_families()])
    scales = np.sqrt(squares / matrix.shape[0]).clip(1)
    return np.where(is_built_in.to_numpy(), 1, scales).astype(np.float32)


def _namesakes(space: FeatureSpace, headings: pl.DataFrame) -> sparse.csr_array:
    columns = space.columns.with_row_index("column_no")
    pairs = columns.join(headings.with_row_index(), left_on="feature", right_on="descriptor_ui")
    places = (pairs["column_no"].to_numpy(), pairs["index"].to_numpy())
    return sparse.csr_array((np.ones(len(pairs)), places), shape=(len(columns), len(headings)))


def _estimate(
    warehouse: Database, learner: str, problem: Problem, doc_ids: DocIds, headings: pl.DataFrame
) -> dict[str, Any]:
    """The classifiers decide for themselves, so only the other presets get a chosen cut-off."""
    folds = problem.folds(_HELD_OUT_ONE_IN)
    is_held_out = folds == folds[problem.is_assigned.any(axis=1).argmax()]  # One with a heading.
    held_out, held_out_ids = problem.of_rows(is_held_out), doc_ids[is_held_out]
    margins = fit_classifiers(learner, problem.of_rows(~is_held_out)).margins(held_out.matrix)
    rows, columns = np.nonzero(held_out.is_assigned)
    gold = headings[columns].select("descriptor_ui", doc_id=pl.Series(held_out_ids[rows]))
    scored = candidates(margins, held_out_ids, headings).drop("name")
    estimate = estimate_held_out(scored, gold)
    suggested = scored.filter(pl.col("score") >= CUT_OFF)
    scores = prefixed("micro", micro(tally(gold, suggested)))
    estimate["presets"]["balanced"] = {"cut_off": CUT_OFF, **scores}
    of_all = micro(tally(read_gold(warehouse, held_out_ids), suggested))["recall"]
    facts = {"count_documents": len(margins), **scores, "recall_of_all_headings": of_all}
    return estimate | {"cut_off": CUT_OFF, "held_out": facts}
