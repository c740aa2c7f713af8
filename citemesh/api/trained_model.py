"""A model, as Python programs use it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from citemesh.api.arguments import checked
from citemesh.api.queries import ReadableWarehouse
from citemesh.readers.format import ReadOptions
from citemesh.runtime import locations
from citemesh.runtime.errors import ModelError, WarehouseError
from citemesh.runtime.locations import Paths, StrPath, listed
from citemesh.runtime.progress import Progress, silent
from citemesh.store import warehouse_file
from citemesh.store.handle import WarehouseHandle

# Methods import what they need, so that each command starts without the others' libraries.
if TYPE_CHECKING:
    from citemesh.model.base import Model
    from citemesh.model.choices import Choices, Policy, PredictOptions
    from citemesh.model.predictions import Predictions
    from citemesh.vocabulary.current import Vocabulary
    from citemesh.workflows.evaluate import Evaluation

Records = Iterable[str | Mapping[str, Any]] | Mapping[str, Any] | str


@checked
def load_model(folder: StrPath | None = None, warehouse: StrPath | None = None) -> TrainedModel:
    """The model in `folder`, or the default one beside the warehouse.

    The warehouse need not exist. If it holds a newer MeSH, the model follows that.
    """
    from citemesh.model.folder import read_model

    path = locations.model_path(folder, warehouse)
    return TrainedModel(path, read_model(path), locations.warehouse_path(warehouse))


@dataclass(frozen=True)
class TrainedModel:
    path: Path
    model: Model
    warehouse_path: Path = field(default_factory=locations.warehouse_path)
    _vocabularies: dict[object, Vocabulary] = field(default_factory=dict, repr=False, compare=False)

    @property
    def card(self) -> dict[str, Any]:
        """What it was trained on, its cut-offs and its held-out scores."""
        return self.model.card

    @checked
    def with_contexts(self, warehouse: ReadableWarehouse) -> TrainedModel:
        """The same model, drawing also on how the warehouse's full texts cite each document."""
        looking = self._looking_up("contexts", warehouse)
        if warehouse.sql("select not exists (from record_markers)").item():
            raise WarehouseError(
                f"{warehouse.path} holds no citing passages; ingest JATS full texts, "
                "or leave out --contexts"
            )
        return looking

    @checked
    def with_cited_headings(self, warehouse: ReadableWarehouse) -> TrainedModel:
        """The same model, drawing also on the headings of cited papers that the warehouse holds."""
        return self._looking_up("cited_headings", warehouse)

    def _looking_up(self, what: str, warehouse: ReadableWarehouse) -> TrainedModel:
        if self.model.kind != "indexer":
            option = f"--{what.replace('_', '-')}"
            raise ModelError(f"{option} is for the default kind of model; leave it out")
        return replace(
            self, model=self.model.looking_up(**{what: WarehouseHandle(warehouse.path.absolute())})
        )

    @checked
    def predict(self, records: Records, **choices: Unpack[PredictOptions]) -> list[dict[str, Any]]:
        """Suggest headings for texts, or for dicts with the keys of citemesh's JSON Lines."""
        batches = self.predict_records(records, **choices)
        return [record for batch in batches for record in batch.records()]

    @checked
    def predict_records(
        self, records: Records, **choices: Unpack[PredictOptions]
    ) -> Iterator[Predictions]:
        """As `predict`, in batches of frames."""
        from citemesh.api.records import records_from
        from citemesh.workflows.predict import predict_records

        parsed = records_from(records)
        policy = self._policy(choices)
        return predict_records(self.model, parsed, policy) if parsed else iter(())

    @checked
    def predict_files(
        self,
        paths: Paths,
        options: ReadOptions | None = None,
        progress: Progress = silent,
        **choices: Unpack[PredictOptions],
    ) -> Iterator[Predictions]:
        """One document for each record of the files, in their order."""
        from citemesh.workflows.predict import predict_files

        options = options or ReadOptions()
        return predict_files(self.model, listed(paths), options, progress, self._policy(choices))

    @checked
    def predict_documents(
        self,
        warehouse: ReadableWarehouse,
        where: str | None = None,
        progress: Progress = silent,
        **choices: Unpack[PredictOptions],
    ) -> Iterator[Predictions]:
        """The warehouse stays open for reading until the last batch is taken."""
        from citemesh.store.selection import select_documents
        from citemesh.workflows.predict import predict_documents

        with warehouse_file.reading(warehouse.path) as database:
            policy = self._policy(choices, warehouse)
            doc_ids = select_documents(database, where)
            yield from predict_documents(self.model, database, doc_ids, progress, policy)

    @checked
    def store_predictions(
        self,
        warehouse: ReadableWarehouse,
        name: str,
        where: str | None = None,
        progress: Progress = silent,
        **choices: Unpack[PredictOptions],
    ) -> int:
        """Keep suggestions for SQL to read as `predictions`. Returns how many there are."""
        from citemesh.writers.stored import store_predictions

        batches = self.predict_documents(warehouse, where, progress, **choices)
        return store_predictions(batches, warehouse.path, name, self.path)

    @checked
    def evaluate(
        self,
        source: ReadableWarehouse | Paths,
        where: str | None = None,
        allow_training_documents: bool = False,
        options: ReadOptions | None = None,
        progress: Progress = silent,
        **choices: Unpack[Choices],
    ) -> Evaluation:
        """Score the labelled documents of a warehouse or of files.

        Headings that are left out count neither as suggested nor as missed.
        """
        from citemesh.model.choices import policy_for
        from citemesh.workflows.evaluate import evaluate_documents, evaluate_files

        vocabulary = self.vocabulary(source if isinstance(source, ReadableWarehouse) else None)
        rest = (
            where,
            allow_training_documents,
            progress,
            vocabulary,
            policy_for(self.card, vocabulary, {**choices}),
        )
        if not isinstance(source, ReadableWarehouse):
            return evaluate_files(self.model, listed(source), options or ReadOptions(), *rest)
        with warehouse_file.reading(source.path) as database:
            return evaluate_documents(self.model, database, *rest)

    @checked
    def vocabulary(self, warehouse: ReadableWarehouse | None = None) -> Vocabulary:
        """Its vocabulary as the model knows it, brought up to date by the warehouse."""
        from citemesh.vocabulary.current import current_vocabulary

        path = warehouse.path if warehouse else self.warehouse_path
        files = filter(Path.exists, [path, Path(f"{path}.wal")])
        state = tuple((file, file.stat().st_mtime_ns) for file in files)
        if (vocabulary := self._vocabularies.get(state)) is None:
            edition = self.card.get("trained_on", {}).get("mesh_edition")
            vocabulary = current_vocabulary(self.model.terms, edition, path)
            self._vocabularies.clear()
            self._vocabularies[state] = vocabulary
        return vocabulary

    def _policy(
        self, choices: PredictOptions, warehouse: ReadableWarehouse | None = None
    ) -> Policy:
        from citemesh.model.choices import policy_for

        return policy_for(self.card, self.vocabulary(warehouse), choices)
