"""A sealed database in which feature SQL runs. It holds only the rows that the SQL may see."""

import contextlib
import contextvars
import importlib
import re
import threading
import uuid
from collections import ChainMap
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from types import ModuleType
from typing import Any, Self, cast

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from citemesh.features.annotators import ANNOTATORS, Annotator
from citemesh.runtime.errors import CitemeshError
from citemesh.store import sql_files
from citemesh.store.building import Building
from citemesh.store.database import Database, quoted
from citemesh.store.sql_files import Definitions

_MEMORY_SHARE = 0.3
_DOCUMENTS_AT_ONCE = 20_000  # The rows of more are copied piece by piece.
# Large and read once, so storing them would only cost time.
_STREAMED = {"word_runs", "text_vectors", "second_signals"}
_VIEW_HEADER = re.compile(r"^create or replace view\b", re.MULTILINE)
_VIEW_START = re.compile(rf"{_VIEW_HEADER.pattern} \w+ as", re.MULTILINE)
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


class SealedDatabase(Database):
    """Builds relations on demand: from a warehouse, from SQL, or by an annotator."""

    def __init__(
        self,
        definitions: Definitions,
        tables: Mapping[str, pa.Table] | None = None,
        is_for_batches: bool = False,
    ) -> None:
        """A batch is small and has one thread, as batches side by side keep the cores busy."""
        super().__init__()
        self.limit(_MEMORY_SHARE, count_threads=1 if is_for_batches else None)
        if is_for_batches:
            self.plan_briefly()
        self.seal()
        self.definitions = definitions
        # Given or learned. SQL sees one only once `build` is asked for it.
        self.tables: ChainMap[str, pa.Table] = ChainMap({}, cast(dict, tables or {}))
        self._source: tuple[Database, NDArray[np.int64]] | None = None
        self._building = Building()
        self._variables: dict[str, Any] = {}
        self._shared: SealedDatabase | None = None
        self._search_path = "main"

    @contextlib.contextmanager
    def batch(self, tables: Mapping[str, pa.Table] | None = None) -> Iterator[Self]:
        """A connection and a schema for some documents, so that batches can run side by side.

        They share the `tables` of this database. All else is their own, and dropped at the end.
        """
        schema = f"batch_{uuid.uuid4().hex}"
        with self.twin() as batch:
            batch._shared, batch._building, batch._variables = self, Building(), {}
            batch._search_path = f"{schema},main"
            batch.tables = ChainMap({}, cast(dict, tables or {}), self.tables)
            batch.execute(f"create schema {schema}; set search_path = '{batch._search_path}'")
            try:
                yield batch
            finally:
                batch.execute(f"drop schema {schema} cascade")

    def read_from(self, warehouse: Database, doc_ids: NDArray[np.int64]) -> None:
        """Choose the documents whose rows later calls of `build` copy."""
        self._source = warehouse, doc_ids

    @property
    def warehouse(self) -> Database:
        assert self._source
        return self._source[0]

    def store(self, name: str, table: pa.Table | pl.DataFrame, temporary: bool = False) -> None:
        super().store(name, table, temporary)
        self.declare(name)

    def declare(self, name: str) -> None:
        """A relation that the caller has made is now whole, and others may be built on it."""
        self._building.add(name)

    def set_variable(self, name: str, value: Any) -> None:
        super().set_variable(name, value)
        self._variables[name] = value

    def drop(self, *names: str) -> None:
        for name in names:
            self.execute(f"drop table {quoted(name)}")
        # Macros are forgotten too, so that what they read is built again.
        self._building.present &= self.relations()

    def build(self, *names: str, as_views: bool = False) -> None:
        """Make these relations and what they need, unless they were built or stored already.

        `as_views` suits relations that are read once, and never changed.
        """
        make = partial(self._make, once={"tokens", *names} if as_views else ())
        self._building.work_through(self._needs(names), make)

    @contextlib.contextmanager
    def building_ahead(self, names: Sequence[str], stored: Collection[str]) -> Iterator[None]:
        """Meanwhile a second connection builds towards these, as the `stored` relations arrive.

        A small batch costs little but the planning of its statements, which takes one core each.
        """
        needs = self._needs(names, ready_made=stored)
        for name in {*stored, *_STREAMED.intersection(names)} - self.tables.keys():
            needs.pop(name, None)
        is_over = threading.Event()

        def work() -> None:
            # A statement that fails is left for `build`, which then raises the error.
            with self.twin() as other, contextlib.suppress(CitemeshError):
                other.execute(f"set search_path = '{self._search_path}'")
                for name, value in list(self._variables.items()):
                    other.set_variable(name, value)
                self._building.work_through(needs, other._make, is_over.is_set)

        with ThreadPoolExecutor(1) as pool:
            worked = pool.submit(contextvars.copy_context().run, work)
            try:
                yield
            finally:
                is_over.set()
                self._building.wake()
            worked.result()

    def _needs(
        self, names: Iterable[str], ready_made: Iterable[str] = ()
    ) -> dict[str, Collection[str]]:
        reads = _reader(self.definitions, {*self._building.present, *self.tables, *ready_made})
        needs: dict[str, Collection[str]] = {}
        waiting = list(names)[::-1]
        while waiting:  # Depth first, so that all for the first name has priority.
            if (name := waiting.pop()) not in needs:
                needs[name] = {*reads(name)} - {name}
                waiting += sorted(needs[name])
        return needs

    def _make(self, name: str, once: Collection[str] = ()) -> None:
        inputs = sql_files.layer("inputs")
        if self._shared and name in self._shared.tables:
            with self._turn:
                self._shared.build(name)
        elif name in self.tables:
            self.store(name, self.tables[name])
        elif name in inputs:
            self._copy(name, inputs[name], is_read_once=name in once)
        elif name in ANNOTATORS:
            self.store(name, self._annotated(name))
        else:
            sql = _COMMENTS.sub("", self.definitions[name])
            if name not in _STREAMED and name not in once:
                sql = _VIEW_HEADER.sub("create or replace table", sql)
            self.execute(sql)

    def _copy(self, name: str, query: str, is_read_once: bool) -> None:
        assert self._source
        if len(self._source[1]) > _DOCUMENTS_AT_ONCE:
            warehouse, doc_ids = self._source
            with warehouse.selecting(doc_ids):
                self.store_pieces(name, warehouse.stream(query))
        elif is_read_once:  # Spares the largest input a second copy.
            self._connection.register(name, self._fetch(query))
        else:
            self.store(name, self._fetch(query))

    def _fetch(self, query: str) -> pa.Table:
        assert self._source
        warehouse, doc_ids = self._source
        with warehouse.selecting(doc_ids):
            return warehouse.arrow(query)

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
        if name in _STREAMED:  # Making the view would bind it once more.
            return self.arrow(self.query_of(name))
        self.build(name)
        return self.arrow("from query_table(?)", [name])

    def query_of(self, name: str) -> str:
        """The query of a built-in view, once what it reads is built."""
        self.build(*self._needs([name])[name])
        return sql_files.subquery(_VIEW_START.sub("", _COMMENTS.sub("", self.definitions[name]), 1))

    def training_headings(self) -> pl.DataFrame:
        """The labels of the chosen documents, for what learns from them. Never for feature SQL."""
        return pl.DataFrame(self._fetch(sql_files.script("evaluation/selected_headings")))

    def relations(self) -> set[str]:
        return {name for (name,) in self.rows("show tables")}

    def learn_for(self, names: Iterable[str]) -> None:
        """Let the annotators that these relations need learn from the chosen documents."""
        for name in plan(self.definitions, names, ready_made=self.tables):
            if name in ANNOTATORS and ANNOTATORS[name].learns:
                self.build(*ANNOTATORS[name].reads)
                self._learn(ANNOTATORS[name])

    def _learn(self, annotator: Annotator) -> None:
        if not self._building.present.union(self.tables).issuperset(annotator.learns):
            learned = _module_of(annotator).learn(self)
            self.tables.update({part: frame.to_arrow() for part, frame in learned.items()})

    def _annotated(self, name: str) -> pl.DataFrame:
        annotator = ANNOTATORS[name]
        self._learn(annotator)
        learned = {part: pl.DataFrame(self.table(part)) for part in annotator.learns}
        return _module_of(annotator).annotate(self, **learned)


def _module_of(annotator: Annotator) -> ModuleType:
    return importlib.import_module(f"citemesh.features.annotators.{annotator.module}")


def declaring(reads: Iterable[str], sql: str = "") -> str:
    return f"-- Reads: {' '.join(sorted(reads))}\n{sql}"


def plan(
    definitions: Definitions,
    names: Iterable[str],
    given: Iterable[str] = (),
    ready_made: Iterable[str] = (),
) -> list[str]:
    """The inputs and definitions that these relations need, in order, beyond the given ones.

    The `ready_made` relations are listed, but need nothing.
    """
    given = set(given)
    order = sql_files.dependency_order(names, _reader(definitions, {*given, *ready_made}))
    return [name for name in order if name not in given]


def _reader(definitions: Definitions, ready_made: set[str]) -> Callable[[str], Collection[str]]:
    """A function from a relation to those that it reads."""
    sources = ready_made | sql_files.layer("inputs").keys()
    known = {*sources, *definitions, *ANNOTATORS}

    def reads(name: str) -> Collection[str]:
        if name in sources:
            return ()
        if name not in definitions:
            return ANNOTATORS[name].reads
        declared = _DECLARED_READS.match(definitions[name])
        return known.intersection(
            declared[1].split() if declared else sql_files.names_read(definitions[name])
        )

    return reads
