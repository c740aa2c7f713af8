"""Families as a plain sparse matrix, whose columns are learned once and then reused."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from citemesh.features.annotators import under_current_names
from citemesh.features.annotators.installed import installed_steps
from citemesh.features.families import FeatureNames, choose_families
from citemesh.features.matrices import check_size, to_sparse
from citemesh.features.own_sql import OwnSql
from citemesh.features.relations import LEARNED
from citemesh.features.sealing import sealed_for
from citemesh.features.values import feature_values
from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.graph import Graph, needed
from citemesh.store.sealed import Relations
from citemesh.store.selection import DocIds, select_documents


@dataclass
class FeatureSpace:
    """All that it takes to give other documents the same columns."""

    labels: list[str]
    columns: pl.DataFrame  # family and feature, one row for each column.
    definitions: dict[str, str]
    tables: dict[str, pa.Table]
    annotators: Sequence[str] = ()

    @classmethod
    def learn(
        cls,
        relations: Relations,
        labels: Iterable[str],
        min_documents: int,
        own_tables: Collection[str] = (),
    ) -> tuple[Self, sparse.csr_array]:
        """The features of `min_documents` or more documents, sorted, and their matrix."""
        labels = list(labels)
        relations.graph["feature_values"] = feature_values(labels, counts_as_binary=True)
        _check_size(relations)
        relations.give(model_settings=pa.table({"min_documents": [min_documents]}))
        columns = (
            relations.frame("vocabulary")
            .sort("column_no")
            .select(pl.lit(pl.Series(labels)).gather("family_no").alias("family"), "feature")
        )
        kept = {*LEARNED, *own_tables}
        used = needed(relations.graph, ["feature_values"], kept)
        space = cls(
            labels,
            columns,
            {
                n: sql
                for n in used
                if isinstance(sql := relations.graph.get(n), str) and n not in kept
            },
            {name: relations.get(name) for name in used if name in kept},
        )
        return space, space.matrix_in(relations)

    @property
    def graph(self) -> Graph:
        script = feature_values(self.labels, counts_as_binary=True)
        return {**installed_steps(self.annotators), **self.definitions, "feature_values": script}

    @property
    def values(self) -> dict[str, pa.Table]:
        family_no = pl.col("family").cast(pl.Enum(self.labels)).to_physical().cast(pl.Int8)
        vocabulary = self.columns.with_row_index("column_no").select(
            "column_no", "feature", family_no=family_no
        )
        return self.tables | {"vocabulary": vocabulary.to_arrow()}

    def matrix(self, warehouse: Database, doc_ids: DocIds) -> sparse.csr_array:
        with sealed_for(warehouse, doc_ids, self.graph, self.values) as sealed:
            _check_size(sealed)
            return self.matrix_in(sealed)

    def matrix_in(self, relations: Relations) -> sparse.csr_array:
        cells, doc_ids = relations.get("plain_vectors"), relations.get("doc_ids")
        return to_sparse(cells, doc_ids, len(self.columns))

    def family_columns(self) -> dict[str, np.ndarray]:
        return {label: np.flatnonzero(self.columns["family"] == label) for label in self.labels}

    def write(self, folder: Path) -> None:
        (folder / "tables").mkdir()
        sql_files.write_folder(folder / "sql", self.definitions)
        for name, table in self.tables.items():
            pq.write_table(table, folder / "tables" / f"{name}.parquet", compression="zstd")
        self.columns.write_parquet(folder / "columns.parquet")

    @classmethod
    def read(cls, folder: Path, labels: list[str], annotators: Sequence[str]) -> Self:
        tables = {
            file.stem: pq.ParquetFile(file).read() for file in folder.glob("tables/*.parquet")
        }
        return cls(
            labels,
            pl.DataFrame(pq.ParquetFile(folder / "columns.parquet").read()),
            sql_files.read_folder(folder / "sql"),
            under_current_names(tables),
            annotators,
        )


class FeatureMatrix(NamedTuple):
    """Documents by features, ready for any scikit-learn estimator."""

    matrix: sparse.csr_array  # float32, with 32-bit indices.
    doc_ids: DocIds  # One for each row, ascending.
    columns: pl.DataFrame  # family and feature, one row for each column.
    space: FeatureSpace

    @property
    def column_names(self) -> list[str]:
        return (self.columns["family"] + "=" + self.columns["feature"]).to_list()


def feature_matrix(
    warehouse: Database,
    features: FeatureNames | FeatureMatrix,
    where: str | None,
    min_documents: int,
) -> FeatureMatrix:
    doc_ids = select_documents(warehouse, where)
    if isinstance(features, FeatureMatrix):
        space, matrix = features.space, features.space.matrix(warehouse, doc_ids)
    else:
        space, matrix = learn_space(warehouse, doc_ids, features, min_documents)
    return FeatureMatrix(matrix, doc_ids, space.columns, space)


def learn_space(
    warehouse: Database, doc_ids: DocIds, features: FeatureNames, min_documents: int
) -> tuple[FeatureSpace, sparse.csr_array]:
    own = OwnSql(warehouse)
    labels = choose_families(own, features)
    with sealed_for(warehouse, doc_ids, own.graph, own.tables) as sealed:
        space, matrix = FeatureSpace.learn(sealed, labels, min_documents, own.tables)
    space.annotators = own.annotators
    return space, matrix


def _check_size(relations: Relations) -> None:
    check_size(relations.query("select count(*) from feature_values").item())
