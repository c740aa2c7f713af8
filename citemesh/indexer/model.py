"""The trained default model."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from citemesh.indexer import steps
from citemesh.indexer.label_flags import having
from citemesh.indexer.settings import WRITTEN_BY_PYTHON
from citemesh.learners.neighbours import thinned
from citemesh.learners.ranker import Ranker
from citemesh.learners.stored_matrices import load_matrix, save_matrix
from citemesh.learners.svm import Svms
from citemesh.model.base import Model, Scores
from citemesh.runtime.tasks import PerProcess
from citemesh.runtime.resources import count_cores
from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.sealed import SealedDatabase
from citemesh.store.selection import DocIds
from citemesh.store.warehouse_file import reading
from citemesh.features.matrices import collect_values, row_numbers, text_vectors

_SLOWEST_FIRST = (
    "descriptor_matches",
    "loose_matches",
    "pool",
    "mentions",
    "company",
    "second_signals",
    "familiarity",
)
_NO_FOLDS = pa.schema(
    {"doc_id": pa.int64(), "fold": pa.int8(), "text_key": pa.int64()}
).empty_table()


@dataclass(eq=False)
class Indexer(Model):
    kind: ClassVar[str] = "indexer"

    card: dict[str, Any]
    tables: dict[str, pa.Table]
    definitions: dict[str, str]
    svms: Svms
    index: sparse.csr_array  # Features by training documents.
    label_flags: sparse.csr_array
    first_ranker: Ranker
    second_ranker: Ranker

    def write(self, folder: Path) -> None:
        (folder / "sql").mkdir()
        for name, sql in self.definitions.items():
            (folder / "sql" / f"{name}.sql").write_text(sql, "utf-8")
        for name, table in self.tables.items():
            pq.write_table(table, folder / f"{name}.parquet", compression="zstd")
        save_matrix(folder / "svm_weights", self.svms.weights)
        np.save(folder / "svm_biases.npy", self.svms.biases)
        save_matrix(folder / "neighbour_index", self.index)
        save_matrix(folder / "label_flags", self.label_flags)
        (folder / "first_ranker.txt").write_text(self.first_ranker.text, "utf-8")
        (folder / "second_ranker.txt").write_text(self.second_ranker.text, "utf-8")

    @classmethod
    def read(cls, folder: Path, card: dict[str, Any]) -> Self:
        weights, index, flags = matrices = [
            load_matrix(folder, name) for name in ("svm_weights", "neighbour_index", "label_flags")
        ]
        for matrix in matrices:
            matrix.check_format()  # A damaged index would crash the process.
        return cls(
            card,
            {file.stem: pq.ParquetFile(file).read() for file in folder.glob("*.parquet")},
            sql_files.read_folder(folder / "sql"),
            Svms(weights, np.load(folder / "svm_biases.npy")),
            index,
            flags,
            Ranker((folder / "first_ranker.txt").read_text("utf-8")),
            Ranker((folder / "second_ranker.txt").read_text("utf-8")),
        )

    @cached_property
    def training_documents(self) -> pl.DataFrame:
        return pl.DataFrame(self.tables["training_documents"])

    @property
    def terms(self) -> pl.DataFrame:
        return pl.DataFrame(self.tables["label_terms"])

    @cached_property
    def labels(self) -> pl.DataFrame:
        return pl.DataFrame(self.tables["labels"].select(["label_id", "descriptor_ui", "name"]))

    @property
    def heading_counts(self) -> pl.DataFrame:
        """descriptor_ui, and count_documents: how many training documents carry it."""
        counts = having(self.label_flags, "is_assigned").sum(axis=0)
        counted = self.labels.select("descriptor_ui", count_documents=pl.Series(counts))
        return counted.filter(pl.col("count_documents") > 0)

    def __post_init__(self) -> None:
        tables = self.tables | {"own_folds": _NO_FOLDS}
        self._scratch = PerProcess(partial(SealedDatabase, self.definitions, tables, is_for_batches=True))

    @contextmanager
    def working_on(
        self, warehouse: Database, doc_ids: DocIds
    ) -> Iterator[tuple[SealedDatabase, sparse.csr_array]]:
        """The scratch database with every signal of these documents in it, and their vectors."""
        contexts, cited_headings, withheld = self.lookups
        count_neighbours = self.card["settings"]["count_neighbours"]
        with self._scratch.get().batch() as scratch, ExitStack() as stack:
            scratch.read_from(warehouse, doc_ids)
            scratch.set_variable("count_neighbours", count_neighbours)
            if count_cores() > 1:
                stack.enter_context(scratch.building_ahead(_SLOWEST_FIRST, WRITTEN_BY_PYTHON))
            scratch.build("cited_papers")
            with reading(contexts) if contexts else nullcontext() as citing:
                steps.store_incoming_stems(scratch, citing)
            collect_values(scratch)
            vectors = text_vectors(scratch, doc_ids)
            queries = thinned(vectors, self.card["settings"]["max_search_features"])
            added = []
            if cited_headings:
                with reading(cited_headings) as cited:
                    added.append(steps.add_cited_papers(scratch, cited, withheld))
            steps.store_neighbours(
                scratch, doc_ids, queries, self.index, self.label_flags, count_neighbours, *added
            )
            pool = steps.signals(scratch, "pool")
            scores = self.svms.score(
                vectors, row_numbers(pool, doc_ids), pool["label_id"].to_numpy()
            )
            steps.store_svm_scores(scratch, pool, scores)
            steps.store_ranking(
                scratch, self.first_ranker, "first_signals", "first_scores", "first_score"
            )
            steps.store_ranking(scratch, self.second_ranker, "second_signals", "scores", "score")
            stack.close()
            yield scratch, vectors

    def score(self, warehouse: Database, doc_ids: DocIds) -> Scores:
        with self.working_on(warehouse, doc_ids) as (scratch, _):
            return self.scores_in(scratch)

    def scores_in(self, scratch: SealedDatabase) -> Scores:
        """The outcome of `working_on`."""
        candidates = scratch.frame(
            "select doc_id, label_id, score from shortlist natural left join scores"
        )
        familiarity = steps.signals(scratch, "familiarity")
        floors = self.card["familiarity"].items()
        unfamiliar = familiarity.filter(
            pl.any_horizontal(pl.col(name) < floor for name, floor in floors)
        )
        candidates = candidates.join(self.labels, on="label_id").drop("label_id")
        return Scores(candidates, unfamiliar["doc_id"])
