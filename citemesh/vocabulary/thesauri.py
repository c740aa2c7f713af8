"""Reading a vocabulary for search: from the warehouse, and from a model."""

import threading
from pathlib import Path
from typing import NamedTuple

import polars as pl

from citemesh.runtime.errors import InputError, WarehouseError
from citemesh.store import sql_files, warehouse_file
from citemesh.vocabulary.search import CONCEPTS, Thesaurus

_NO_QUALIFIERS = pl.DataFrame(schema={"ui": pl.String, "name": pl.String})


class OfModel(NamedTuple):
    path: Path
    run_id: str | None
    terms: pl.DataFrame
    qualifiers: pl.DataFrame = _NO_QUALIFIERS


class _Stored(NamedTuple):
    changed_at: tuple[int, ...] = ()
    concepts: pl.DataFrame = pl.DataFrame(schema=CONCEPTS)
    qualifiers: pl.DataFrame = _NO_QUALIFIERS


class Thesauri:
    """Reads the warehouse again only when the file has changed, and never waits for it."""

    def __init__(self, warehouse: Path) -> None:
        self._warehouse, self._turn = warehouse, threading.Lock()
        self._stored: dict[str, _Stored] = {}
        self._made: dict[object, tuple[object, Thesaurus]] = {}

    def get(self, name: str, model: OfModel | None = None) -> Thesaurus:
        """The warehouse's concepts, and those of the model that it lacks."""
        with self._turn:
            stored = self._stored[name] = self._read(name)
            key, state = (name, model and model.path), (stored.changed_at, model and model.run_id)
            if key not in self._made or self._made[key][0] != state:
                self._made[key] = state, self._joined(name, stored, model)
            return self._made[key][1]

    def _read(self, name: str) -> _Stored:
        files = filter(Path.exists, [self._warehouse, Path(f"{self._warehouse}.wal")])
        changed_at = tuple(file.stat().st_mtime_ns for file in files)
        if changed_at == (former := self._stored.get(name, _Stored())).changed_at:
            return former
        try:
            with warehouse_file.reading(self._warehouse, waits=False) as database:
                database.set_variable("vocabulary", name)
                concepts = database.frame(sql_files.script("search/concepts"))
                if name != "MeSH" or _lists_qualifiers(concepts):
                    return _Stored(changed_at, concepts)
                qualifiers = database.frame(sql_files.script("search/used_qualifiers"))
                return _Stored(changed_at, concepts, qualifiers)
        except WarehouseError:  # An ingest is running. What was known before will do.
            return former

    def _joined(self, name: str, stored: _Stored, model: OfModel | None) -> Thesaurus:
        concepts, qualifiers = stored.concepts, stored.qualifiers
        if model:
            concepts = pl.concat([concepts, _concepts_of(model.terms)], how="diagonal_relaxed")
            if not _lists_qualifiers(concepts):
                qualifiers = pl.concat([qualifiers, model.qualifiers.drop_nulls()])
        if concepts.is_empty():
            raise InputError(
                f"neither {self._warehouse} nor a model has the vocabulary {name}; "
                "give --warehouse or --model"
            )
        # A warehouse that knows a heading only from records has less to say of it than the model.
        is_bare = pl.all_horizontal(
            pl.col("descriptor_class", "entry_terms", "tree_numbers", "parents").is_null()
        )
        concepts = concepts.sort(is_bare, maintain_order=True)
        concepts = concepts.unique("descriptor_ui", keep="first", maintain_order=True)
        qualifiers = qualifiers.sort("name").unique("ui", keep="first", maintain_order=True)
        return Thesaurus(name, concepts, qualifiers.to_dicts())


def _lists_qualifiers(concepts: pl.DataFrame) -> bool:
    return concepts["qualifiers"].is_not_null().any()


def _concepts_of(terms: pl.DataFrame) -> pl.DataFrame:
    others = terms.filter(~pl.col("is_preferred")).group_by("descriptor_ui")
    return (
        terms.filter("is_preferred")
        .select("descriptor_ui", pl.col("^(tree_numbers|scope_note|parents)$"), name="term")
        .join(others.agg(entry_terms=pl.col("term").sort()), on="descriptor_ui", how="left")
        .with_columns(is_current=True)
    )
