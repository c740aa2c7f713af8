"""Reviewing suggestions, exporting the result, and keeping it for the next training."""

import tempfile
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, cast

import polars as pl

from citemesh.api.arguments import check_type
from citemesh.api.trained_model import TrainedModel, load_model
from citemesh.model.choices import policy_for
from citemesh.model.predictions import Predictions
from citemesh.readers.format import ReadOptions
from citemesh.runtime import locations
from citemesh.runtime.errors import InputError, ModelError
from citemesh.runtime.locations import StrPath
from citemesh.runtime.progress import Progress, silent
from citemesh.store.review_file import review_path
from citemesh.store.reviews import KINDS, ConflictError, Entry, NotFoundError, ReviewStore
from citemesh.vocabulary.search import Thesaurus
from citemesh.vocabulary.thesauri import OfModel, Thesauri
from citemesh.workflows import review
from citemesh.workflows.decisions import decisions_after
from citemesh.writers.destination import check_not_input
from citemesh.writers.formats import EXPORT_FORMATS, Inputs, write_predictions
from citemesh.writers.reviewed import Reviewed

__all__ = ["EXPORT_FORMATS", "ConflictError", "NotFoundError", "Reviews", "open_reviews"]


def open_reviews(warehouse: StrPath | None = None) -> Reviews:
    """The reviews beside a warehouse, or beside the default one. Neither need exist yet."""
    return Reviews(locations.warehouse_path(warehouse))


class Reviews:
    """Threads and processes may share it. A change is on the disk when its call returns."""

    def __init__(self, warehouse: Path) -> None:
        self.warehouse_path = warehouse
        self._store, self._thesauri = ReviewStore(review_path(warehouse)), Thesauri(warehouse)

    def create_batch(
        self,
        path: StrPath,
        model: TrainedModel,
        name: str | None = None,
        options: ReadOptions | None = None,
    ) -> Entry:
        """Keep a copy of a file that `predict` reads. `index_batch` adds the suggestions."""
        file = Path(path).expanduser()
        facts = _facts(model) | {"name": name or file.name}
        vocabulary = partial(self.vocabulary, model)
        return self.batch(
            review.add_file(self._store, facts, file, options or ReadOptions(), vocabulary)
        )

    def index_batch(self, batch: int, model: TrainedModel, progress: Progress = silent) -> None:
        """Records can be reviewed as they arrive. After an interruption, call it again."""
        explain = model.model.can_explain
        policy = policy_for(
            model.card, model.vocabulary(), {"explain": explain, "with_authors": True}
        )
        review.index_batch(self._store, batch, model.model, policy, progress)

    def batches(self) -> list[Entry]:
        """The newest first."""
        return self._store.batches()

    def batch(self, batch: int) -> Entry:
        """Its name, model, state and counts."""
        return self._store.batch(batch)

    def delete_batch(self, batch: int) -> None:
        """With its file and its decisions, which no later training then sees."""
        self._store.delete_batch(batch)

    def records(self, batch: int, start: int = 1, limit: int | None = None) -> list[Entry]:
        """position, id, title, done and version of those that are indexed."""
        return self._store.listing(batch, start, limit)

    def record(self, batch: int, position: int) -> Entry:
        """A line of `predict --format jsonl --explain`, in which each heading has a `status`."""
        return self._store.record(batch, position)

    def decide(
        self,
        batch: int,
        position: int,
        version: int,
        changes: Iterable[Mapping[str, Any]] = (),
        done: bool | None = None,
        model: TrainedModel | None = None,
    ) -> Entry:
        """Make changes as one step. Each has `ui`, and any of `status`, `major` and `qualifiers`.

        A heading that was not suggested is added. If the record is no longer at `version`,
        nothing changes and ConflictError is raised.
        """
        check_type("version", version, int, "the record's version, as you last saw it")
        check_type("done", done, bool | None, "True or False")
        decided = partial(decisions_after, [*changes], self._vocabulary_of(batch, model))
        return self._store.change(batch, position, version, decided, done)

    def undo(self, batch: int, position: int, version: int) -> Entry:
        """Take back the record's last step."""
        check_type("version", version, int, "the record's version, as you last saw it")
        return self._store.undo(batch, position, version)

    def learn(self, model: TrainedModel, documents: Iterable[Mapping[str, Any]]) -> int:
        """Keep dicts of `text` and `subjects` (ids or URIs) for the next training.

        Unknown subjects are ignored, as in Annif. Returns how many documents were kept.
        """
        return review.add_learned(self._store, _facts(model), documents, self.vocabulary(model))

    def vocabulary(self, model: TrainedModel | None = None) -> Thesaurus:
        """To `search`, and to look up a `concept` in: the warehouse's, completed by the model's."""
        if model is None:
            return self._thesauri.get("MeSH")
        known = OfModel(model.path, model.card.get("run_id"), model.model.terms)
        if (classes := getattr(model.model, "parts", {}).get("detail_classes")) is not None:
            learned = pl.DataFrame(classes).filter(kind="qualifiers")
            known = known._replace(qualifiers=learned.select("ui", "name"))
        return self._thesauri.get(_facts(model)["vocabulary"], known)

    def export(
        self, batch: int, format_name: str, output: StrPath | None, with_undecided: bool = False
    ) -> list[str]:
        """Write every record with its accepted headings. Returns notes for the user."""
        facts = self.batch(batch)
        content, options = self._store.upload(batch)
        waiting, notes = self._store.waiting(batch), []
        if waiting:
            notes.append(f"records that are not indexed yet have no headings: {len(waiting):,}")
        indexed = self._store.pages(batch, facts["count_records"] - len(waiting))
        pages = chain(indexed, [[review.bare_line(waiting[n], n) for n in waiting]])
        if count_open := facts["count_records"] - facts["count_done"]:
            has = "their undecided suggestions too" if with_undecided else "only accepted headings"
            notes.append(f"records that are not done have {has}: {count_open:,}")
        with tempfile.TemporaryDirectory(prefix="citemesh-") as folder:
            (upload := Path(folder, facts["file_name"])).write_bytes(content)
            vocabulary = partial(self._vocabulary_of, batch)
            inputs = Inputs([upload], ReadOptions(**options), notes.append, vocabulary)
            self._write(
                pages, self._store.kinds(batch), with_undecided, format_name, output, inputs
            )
        return notes

    def export_workbook(
        self,
        workbook: StrPath,
        format_name: str,
        output: StrPath | None,
        model: TrainedModel | None = None,
        options: ReadOptions | None = None,
    ) -> list[str]:
        """As `export`, for a workbook from `predict` whose headings a person has corrected."""
        path, options = Path(workbook).expanduser(), options or ReadOptions()
        check_not_input(None if output is None else Path(output).expanduser(), path)
        thesaurus = self.vocabulary(model)
        records, note = review.corrected_workbook(path, options, thesaurus)
        notes = [note]
        inputs = Inputs([path], options, notes.append, lambda: thesaurus)
        kinds = [kind for kind in KINDS if kind == "headings" or any(r[kind] for r in records)]
        self._write([records], kinds, False, format_name, output, inputs)
        return notes

    def _write(
        self,
        pages: Iterable[list[Entry]],
        kinds: list[str],
        with_undecided: bool,
        format_name: str,
        output: StrPath | None,
        inputs: Inputs,
    ) -> None:
        path = None if output is None else Path(output).expanduser()
        check_not_input(path, self._store.path, self.warehouse_path)
        batches = (
            Reviewed(page, kinds, with_undecided, format_name in ("html", "xlsx")) for page in pages
        )
        write_predictions(cast(Iterable[Predictions], batches), format_name, path, inputs)

    def _vocabulary_of(self, batch: int, model: TrainedModel | None = None) -> Thesaurus:
        if model:
            return self.vocabulary(model)
        facts = self.batch(batch)
        try:
            return self._thesauri.get(facts["vocabulary"])
        except InputError:
            try:
                return self.vocabulary(load_model(facts["model_path"], self.warehouse_path))
            except ModelError:
                pass
            raise


def _facts(model: TrainedModel) -> Entry:
    vocabulary = model.card.get("trained_on", {}).get("vocabulary", "MeSH")
    return {"model_path": str(model.path.absolute()), "vocabulary": vocabulary}
