"""From labelled documents in a warehouse to a model."""

import contextlib
import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from citemesh.features.annotators.embeddings import DEFAULT_ENCODER
from citemesh.features.families import FeatureNames, choose_families
from citemesh.features.own_sql import OwnSql
from citemesh.indexer.settings import FAST, Settings
from citemesh.indexer.work_folder import work_folder
from citemesh.model.base import Model
from citemesh.model.folder import check_destination, read_card, read_model, save_model
from citemesh.per_heading.settings import LearnerSettings
from citemesh.runtime.errors import InputError, ModelError, WarehouseError
from citemesh.runtime.locations import StrPath
from citemesh.runtime.progress import Progress
from citemesh.store import sql_files, warehouse_file
from citemesh.store.database import Database
from citemesh.store.reviewed_documents import add_reviews, count_reviews
from citemesh.store.selection import DocIds, select_documents
from citemesh.vocabulary.choosing import use_labelled_vocabulary
from citemesh.vocabulary.language import check_english
from citemesh.workflows import splits
from citemesh.workflows.runs import RunRecord

if TYPE_CHECKING:
    from citemesh.indexer.model import Indexer

MIN_DOCUMENTS = 20


@dataclass(frozen=True)
class Recipe:
    """What to train. With a learner, `top` or `headings`, that is one classifier per heading."""

    where: str | None = None
    split: str | None = None
    features: FeatureNames | None = None
    learner: str | None = None
    top: int | None = None
    headings: Sequence[str] = ()
    settings: Settings | LearnerSettings | None = None
    is_fast: bool = False
    with_cited_headings: bool = False
    vocabulary: str | None = None
    signals: Sequence[StrPath] = ()
    candidates: Sequence[StrPath] = ()
    embeddings: StrPath | bool = False
    is_descriptors_only: bool = False
    is_from_scratch: bool = False

    @property
    def is_per_heading(self) -> bool:
        has_headings = self.top is not None or bool(self.headings)
        if self.learner and self.learner.lower() == "default":
            if has_headings:
                raise InputError("the default model learns every heading; leave out --top")
            return False
        return bool(self.learner) or has_headings


def train(
    warehouse: Path, recipe: Recipe, folder: Path, progress: Progress, is_recorded: bool = True
) -> None:
    """Save a model into `folder`, and record the run."""
    check_destination(folder)
    with work_folder(near=folder) as work:
        with warehouse_file.reading(warehouse) as database:
            add_reviews(database, work / "reviews")
            model, record = _fit(database, recipe, folder, work, progress)
        save_model(model, folder)
        if is_recorded:
            _save_run(record, model, folder)
        del model  # Its matrices lie in the work folder.


def _fit(
    warehouse: Database, recipe: Recipe, folder: Path, work: Path, progress: Progress
) -> tuple[Model, RunRecord]:
    if recipe.is_fast and (recipe.is_per_heading or recipe.settings):
        raise InputError("--fast is a setting of the default model; leave out one or the other")
    of_default_model = {
        "cited-headings": recipe.with_cited_headings,
        "signals": recipe.signals,
        "candidates": recipe.candidates,
        "embeddings": recipe.embeddings,
    }
    for name, value in of_default_model.items():
        if value and recipe.is_per_heading:
            raise InputError(f"--{name} is for the default kind of model; leave it out")
    where = splits.condition(warehouse, recipe.split, "train", recipe.where)
    use_labelled_vocabulary(warehouse, where, recipe.vocabulary, MIN_DOCUMENTS)
    doc_ids = select_documents(warehouse, where, labelled=True)
    record = RunRecord(warehouse, "train", where, doc_ids)
    corpus = warehouse.frame(
        sql_files.script("training/corpus_summary"), selected_documents=doc_ids
    ).row(0, named=True)
    if corpus["count_distinct_texts"] < MIN_DOCUMENTS:
        cure = "widen --where or load more" if where else "load more with `citemesh ingest`"
        raise WarehouseError(
            f"too few labelled documents: training needs {MIN_DOCUMENTS} different texts with "
            f"{corpus['vocabulary']} headings and found {corpus['count_distinct_texts']}; {cure}"
        )
    check_english(warehouse, doc_ids)
    corpus |= count_reviews(warehouse, doc_ids)
    fit = _fit_per_heading if recipe.is_per_heading else partial(_fit_default, folder, work)
    model = fit(warehouse, doc_ids, recipe, progress)
    split = recipe.split and splits.parse_split(warehouse, recipe.split, "train")[0]
    model.card |= {
        "trained_at": datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
        **{key: record.facts[key] for key in ("citemesh_version", "run_id", "data_fingerprint")},
        "trained_on": {"where": where, "split": split, **corpus},
    }
    return model, record


def _save_run(record: RunRecord, model: Model, folder: Path) -> None:
    card = model.card
    record.save(
        str(folder.absolute()),
        card["settings"] | {"headings": model.scope},
        card["held_out"],
        micro_f=card["held_out"]["micro_f"],
        **{key: card[key] for key in ("learner", "features", "sql_digest")},
    )


def _fit_default(
    folder: Path,
    work: Path,
    warehouse: Database,
    doc_ids: DocIds,
    recipe: Recipe,
    progress: Progress,
) -> Model:
    from citemesh.indexer.pipeline import Pipeline, reserved_names
    from citemesh.indexer.training import train_indexer

    settings = recipe.settings or (FAST if recipe.is_fast else Settings())
    if not isinstance(settings, Settings):
        raise InputError("LearnerSettings are for one classifier per heading; name a learner")
    weighted = [f"{label}:{weight:f}" for label, weight in settings.families.items()]
    features = weighted if recipe.features is None else recipe.features
    own = OwnSql(warehouse, reserved_names())
    settings = replace(settings, families=choose_families(own, features))
    if recipe.with_cited_headings:
        settings = replace(settings, cited_headings=True)
    if recipe.is_descriptors_only:
        settings = replace(settings, descriptors_only=True)
    pipeline = Pipeline(
        [*settings.families],
        own_candidates=[*dict.fromkeys(own.add_file(file) for file in recipe.candidates)],
        own_signals=[*dict.fromkeys(own.add_file(file, ["candidates"]) for file in recipe.signals)],
        annotators=own.annotators,
        encoder=_encoder(recipe.embeddings or "embeddings" in own.annotators),
    )
    earlier = None if recipe.is_from_scratch else _earlier_model(folder, len(doc_ids))
    model = train_indexer(warehouse, doc_ids, pipeline, own, settings, work, progress, earlier)
    model.card |= {"learner": "default", "features": pipeline.families}
    return model


def _earlier_model(folder: Path, count_documents: int) -> Indexer | None:
    """The one in the folder, if it might only need a few documents added."""
    from citemesh.indexer.growth import may_have_grown

    with contextlib.suppress(ModelError):
        if may_have_grown(read_card(folder), count_documents):
            return cast("Indexer", read_model(folder))
    return None


def _encoder(given: StrPath | bool) -> str | None:
    if isinstance(given, bool):
        return DEFAULT_ENCODER if given else None
    folder = Path(given).expanduser()
    return str(folder.absolute()) if folder.is_dir() else str(given)


def _fit_per_heading(
    warehouse: Database, doc_ids: DocIds, recipe: Recipe, progress: Progress
) -> Model:
    from citemesh.per_heading.fitting import fit_per_heading, learner_named
    from citemesh.per_heading.headings import choose_headings

    settings = recipe.settings or LearnerSettings()
    if not isinstance(settings, LearnerSettings):
        raise InputError("these Settings are the default model's; give a learner LearnerSettings")
    learner = learner_named(recipe.learner or "svm-f")
    features = "unigrams" if recipe.features is None else recipe.features
    headings = choose_headings(warehouse, doc_ids, recipe.top, recipe.headings)
    return fit_per_heading(warehouse, doc_ids, features, learner, headings, settings, progress)
