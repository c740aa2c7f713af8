"""Two systems on the same documents."""

import os
import zipfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from citemesh.model.base import Model
from citemesh.model.folder import read_model
from citemesh.runtime.errors import InputError, ModelError
from citemesh.runtime.locations import StrPath
from citemesh.runtime.progress import Progress
from citemesh.scoring.measured_on import MeasuredOn, describe, read_gold
from citemesh.scoring.measures import COUNTS, SCORES, micro, prefixed, tally
from citemesh.scoring.significance import Difference, paired_bootstrap
from citemesh.store.database import Database
from citemesh.store.selection import DocIds, select_documents
from citemesh.vocabulary.choosing import use_model_vocabulary
from citemesh.vocabulary.current import Vocabulary
from citemesh.workflows import splits
from citemesh.workflows.evaluate import as_system, evaluated_documents
from citemesh.workflows.predict import predict_documents
from citemesh.workflows.prediction_files import read_predictions

_DETAILS = ("first_precision", "first_recall", "second_precision", "second_recall")


class Side(NamedTuple):
    name: str
    source: Model | Path | None  # A model, a file of predictions, or None for MTI's loaded output.


@dataclass
class Comparison:
    names: tuple[str, str]
    measured_on: MeasuredOn
    documents: str  # Which ones, in words.
    count_documents: int
    count_uncovered: int  # Left out because a file says nothing about them.
    count_headings: int | None  # None if every heading counts.
    micro_f: Difference
    scores: pl.DataFrame  # system, precision, recall, f: the micro averages.
    # descriptor_ui, name, count_gold, first_f, second_f, change, errors_saved, and each side's
    # precision and recall. Most moved first.
    by_heading: pl.DataFrame

    @property
    def verdict(self) -> str:
        difference = self.micro_f
        first, second = (f"{name} is better" for name in self.names)
        return (
            f"Micro-F {difference.gain:+.4f} (95% interval {difference.low:+.4f} to "
            f"{difference.high:+.4f}): {difference.verdict(second, first)}."
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            **vars(self),
            "measured_on": asdict(self.measured_on),
            "micro_f": {**self.micro_f._asdict(), "gain": self.micro_f.gain},
            "scores": self.scores.to_dicts(),
            "by_heading": self.by_heading.to_dicts(),
        }


def read_side(given: StrPath, models: Path) -> Side:
    """A path, the name of a model in the folder `models`, or "mti"."""
    name, path = os.fspath(given), Path(given).expanduser()
    if not path.exists() and (models / path).is_dir():
        path = models / path
    if path.is_dir() or zipfile.is_zipfile(path):
        return Side(name, read_model(path))
    if path.exists():
        return Side(name, path)
    if name.lower() == "mti":
        return Side("MTI", None)
    raise InputError(f"there is no model or file {name}; give a model's folder or predictions")


def compare(
    warehouse: Database,
    sides: tuple[Side, Side],
    where: str | None,
    split: str | None,
    progress: Progress,
) -> Comparison:
    models = [(side.name, side.source) for side in sides if isinstance(side.source, Model)]
    known = [Vocabulary(model.terms) for _, model in models]
    if len(used := {use_model_vocabulary(warehouse, mesh) for mesh in known}) > 1:
        raise ModelError(
            f"the models suggest from different vocabularies ({' and '.join(sorted(used))}); "
            "compare two of the same"
        )
    doc_ids, kind = _documents(warehouse, models, where, split)
    described = f"{kind} where {where}" if where else kind
    count_chosen = len(doc_ids)
    given = [_given(warehouse, side) for side in sides]
    for side, frame in zip(sides, given, strict=True):
        if frame is not None:
            doc_ids = np.intersect1d(doc_ids, frame["doc_id"].to_numpy())
            if not len(doc_ids):
                raise InputError(
                    f"{side.name} covers none of the {described}; choose others with --where"
                )
    scopes = [set(model.scope) for _, model in models if model.scope is not None]
    scope = set.intersection(*scopes) if scopes else None
    if scope is not None and not scope:
        raise ModelError("the models have no heading in common; train them with equal --top")
    suggestions = [
        (_suggested(warehouse, side, doc_ids, progress) if frame is None else frame)
        .drop_nulls()
        .filter(pl.col("doc_id").is_in(pl.Series(doc_ids).implode()))
        for side, frame in zip(sides, given, strict=True)
    ]
    assigned = read_gold(warehouse, doc_ids)
    if known:
        assigned, *suggestions = map(known[0].with_known_ids, (assigned, *suggestions))
    systems = [
        as_system(name, source if isinstance(source, Model) else None, assigned, suggested)
        for (name, source), suggested in zip(sides, suggestions, strict=True)
    ]
    counts = pl.lit(True) if scope is None else pl.col("descriptor_ui").is_in(scope)
    gold, first, second = (frame.filter(counts) for frame in (assigned, *suggestions))
    tallies = [tally(gold, suggested, "descriptor_ui") for suggested in (first, second)]
    names = warehouse.frame("select descriptor_ui, name from descriptors")
    return Comparison(
        (sides[0].name, sides[1].name),
        describe(warehouse, doc_ids, scope, where=where, kind=kind, systems=systems),
        described,
        len(doc_ids),
        count_chosen - len(doc_ids),
        None if scope is None else len(scope),
        paired_bootstrap(gold, first, second, doc_ids),
        pl.DataFrame(
            {"system": side.name, **micro(by)} for side, by in zip(sides, tallies, strict=True)
        ),
        _movers(tallies[0], tallies[1], names),
    )


def _documents(
    warehouse: Database, models: list[tuple[str, Model]], where: str | None, split: str | None
) -> tuple[DocIds, str]:
    if split is None and where is None:
        known = splits.split_names(warehouse)
        used = {model.card["trained_on"].get("split") for _, model in models} & set(known)
        if len(options := sorted(used or known)) > 1:
            raise InputError(f"there are several splits; give --split {' or '.join(options)}")
        split = options[0] if options else None
    condition = splits.condition(warehouse, split, "dev", where)
    doc_ids = select_documents(warehouse, condition, labelled=True)
    for name, model in models:
        documents = evaluated_documents(model, warehouse, doc_ids)
        seen = documents.filter("is_training_document")["doc_id"].to_numpy()
        if len(seen) and condition:
            raise ModelError(
                f"{name} was trained on {len(seen):,} of these {len(doc_ids):,} documents, which "
                "would flatter it; choose others with --where, or train it with --split"
            )
        doc_ids = np.setdiff1d(doc_ids, seen)
    if not len(doc_ids):
        raise InputError(
            "no labelled document is left to compare on; "
            "set some aside with `citemesh split`, and train with --split"
        )
    if split is not None:
        name, part = splits.parse_split(warehouse, split, "dev")
        return doc_ids, f"{part} documents of the split {name}"
    return doc_ids, "labelled documents" + " outside training" * (bool(models) and not where)


def _given(warehouse: Database, side: Side) -> pl.DataFrame | None:
    if side.source is None:
        return warehouse.frame("select doc_id, feature as descriptor_ui from mti_headings")
    return read_predictions(warehouse, side.source) if isinstance(side.source, Path) else None


def _suggested(
    warehouse: Database, side: Side, doc_ids: DocIds, progress: Progress
) -> pl.DataFrame:
    assert isinstance(side.source, Model)
    batches = predict_documents(side.source, warehouse, doc_ids, progress)
    return pl.concat(batch.suggestions.select("doc_id", "descriptor_ui") for batch in batches)


def _movers(first: pl.DataFrame, second: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    """Ranked by errors, since the F of a rare heading leaps with a single document."""
    gold, suggested, right = map(pl.col, COUNTS)
    measures = SCORES | {"errors": (gold + suggested - 2 * right).cast(pl.Int64)}
    before = first.select("descriptor_ui", gold, **prefixed("first", measures))
    after = second.select("descriptor_ui", **prefixed("second", measures))
    return (
        before.join(after, "descriptor_ui", "full", coalesce=True)
        .fill_null(0)
        .join(names, "descriptor_ui", "left")
        .select(
            "descriptor_ui",
            pl.coalesce("name", "descriptor_ui"),
            gold,
            "first_f",
            "second_f",
            change=pl.col("second_f") - pl.col("first_f"),
            errors_saved=pl.col("first_errors") - pl.col("second_errors"),
            **{name: name for name in _DETAILS},
        )
        .sort(-pl.col("errors_saved").abs(), -pl.col("change").abs(), "descriptor_ui")
    )
