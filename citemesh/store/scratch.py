"""A sealed database in which feature SQL runs. It holds only the rows that the SQL may see."""

import importlib
import re
from collections.abc import Iterable, Mapping

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from citemesh.annotators import ANNOTATORS
from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.sql_files import Definitions

# Large and read once, so storing them would only cost time.
_STREAMED = {"word_runs", "text_vectors"}
_VIEW_HEADER = re.compile(r"^create or replace view\b", re.MULTILINE)
_COMMENTS = re.compile(r"^comment on .*", re.MULTILINE | re.DOTALL)
# A user's SQL may be written in any style, so it lists what it reads in its first line.
_DECLARED_READS = re.compile(r"-- Reads:(.*)")

FEATURE_LAYERS = (*sql_files.WAREHOUSE_LAYERS[1:], "annotations", "annotated_features")
# The thesaurus as training knew it. A model carries what it needs of these, as files to be indexed
# bring no MeSH, and `descriptors` of the documents being scored would betray their headings.
_THESAURUS = {"descriptors", "concept_terms", "concept_relations", "tree_numbers"}
_DERIVED_FROM_THESAURUS = {"descriptor_phrases"}


def built_in_definitions() -> dict[str, str]:
    """All that a scratch database can build. The warehouse's own tables are not among them."""
    return sql_files.layers(*FEATURE_LAYERS, "vectors", "learning", "ranking")


class Scratch(Database):
    """Builds relations on demand: from a warehouse, from SQL, or by an annotator."""

    def __init__(
        self, definitions: Definitions, tables: Mapping[str, pa.Table] | None = None
    ) -> None:
        super().__init__()
        self.seal()
        self.definitions = definitions
        # Given or learned. SQL sees one only once `build` is asked for it.
        self.tables = dict(tables or {})
        self._source: tuple[Database, NDArray[np.int64]] | None = None

    def read_from(self, warehouse: Database, doc_ids: NDArray[np.int64]) -> None:
        """Choose the documents whose rows later calls of `build` copy."""
        self._source = warehouse, doc_ids

    def _fetch(self, query: str) -> pa.Table:
        assert self._source
        warehouse, doc_ids = self._source
        with warehouse.selecting(doc_ids):
            return warehouse.arrow(query)

    def build(self, *names: str, as_views: bool = False) -> None:
        """Make these relations and what they need, unless they are there already.

        `as_views` suits relations that are read once, and never changed.
        """
        inputs = sql_files.layer("inputs")
        streamed = _STREAMED.union(names if as_views else ())
        present = self.relations()
        for name in self.plan([name for name in names if name not in present], given=present):
            if name in self.tables:
                self.store(name, self.tables[name])
            elif name in inputs:
                rows = self._fetch(inputs[name])
                if as_views and name == "tokens":  # The largest by far: spare it a second copy.
                    self._connection.register(name, rows)
                else:
                    self.store(name, rows)
            elif name in ANNOTATORS:
                self.store(name, self._annotated(name))
            else:
                sql = _COMMENTS.sub("", self.definitions[name])
                if name not in streamed:
                    sql = _VIEW_HEADER.sub("create or replace table", sql)
                self.execute(sql)

    def plan(self, names: Iterable[str], given: Iterable[str]) -> list[str]:
        """The inputs and definitions that these relations need, in order, beyond the given ones."""
        return plan(self.definitions, names, given, self.tables)

    def needed_later(
        self, names: Iterable[str], learned: Iterable[str] = (), given: Iterable[str] = ()
    ) -> tuple[list[str], dict[str, str]]:
        """What a model must keep to build these for other documents: tables, and SQL.

        Beside the `learned` relations, these count as learned: the thesaurus, sql/learning, and
        whatever is in `tables`. `table` hands each over.
        """
        fixed = {*learned, *_THESAURUS, *_DERIVED_FROM_THESAURUS, *self.tables}
        fixed |= sql_files.layer("learning").keys()
        needed = plan(self.definitions, names, given, fixed)
        kept = [name for name in needed if name in fixed]
        kept += [part for name in needed if name in ANNOTATORS for part in ANNOTATORS[name].learns]
        defined = self.definitions.keys() - fixed - sql_files.layer("inputs").keys()
        return sorted(kept), {name: self.definitions[name] for name in needed if name in defined}

    def table(self, name: str) -> pa.Table:
        if name in self.tables:
            return self.tables[name]
        self.build(name)
        return self.arrow("from query_table(?)", [name])

    def training_headings(self) -> pl.DataFrame:
        """The labels of the chosen documents, for what learns from them. Never for feature SQL."""
        return pl.DataFrame(self._fetch(sql_files.script("evaluation/selected_headings")))

    def relations(self) -> set[str]:
        return {name for (name,) in self.rows("show tables")}

    def _annotated(self, name: str) -> pl.DataFrame:
        annotator = ANNOTATORS[name]
        module = importlib.import_module(f"citemesh.annotators.{annotator.module}")
        if not self.relations().union(self.tables).issuperset(annotator.learns):
            self.tables |= {part: frame.to_arrow() for part, frame in module.learn(self).items()}
        learned = {part: pl.DataFrame(self.table(part)) for part in annotator.learns}
        return module.annotate(self, **learned)


def declaring(reads: Iterable[str], sql: str = "") -> str:
    return f"-- Reads: {' '.join(sorted(reads))}\n{sql}"


def plan(
    definitions: Definitions,
    names: Iterable[str],
    given: Iterable[str] = (),
    ready_made: Iterable[str] = (),
) -> list[str]:
    """As `Scratch.plan`. The `ready_made` relations are listed, but need nothing."""
    given = set(given)
    available = {name: _reading(ANNOTATORS[name].reads) for name in ANNOTATORS}
    for name, sql in definitions.items():
        declared = _DECLARED_READS.match(sql)
        available[name] = _reading(declared[1].split()) if declared else sql
    available |= dict.fromkeys([*sql_files.layer("inputs"), *given, *ready_made], "")
    return [name for name in sql_files.creation_order(available, names) if name not in given]


def _reading(names: Iterable[str]) -> str:
    return " ".join(f"from {name}" for name in names)
