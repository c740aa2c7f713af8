"""A vocabulary in memory, for a person who looks for a heading."""

import re
import threading
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import polars as pl

from citemesh.runtime.errors import InputError, WarehouseError
from citemesh.store import sql_files, warehouse_file
from citemesh.store.reviews import NotFoundError
from citemesh.vocabulary.uris import uri_of

type Entry = dict[str, Any]
type Role = Literal["topic", "place", "form"]

_LONGEST_QUERY = 200
_MESH_ADDRESS = re.compile(r"^https?://id\.nlm\.nih\.gov/mesh/(\d{4}/)?")
_LIST = pl.List(pl.String)
_CONCEPTS = {
    **dict.fromkeys(("descriptor_ui", "name", "scope_note"), pl.String),
    **dict.fromkeys(("entry_terms", "permuted_terms", "tree_numbers"), _LIST),
    **{"descriptor_class": pl.Int32, "is_current": pl.Boolean},
    "qualifiers": pl.List(pl.Struct({"ui": pl.String, "name": pl.String})),
}


def _key(text: pl.Expr) -> pl.Expr:
    """Letter case, accents and punctuation do not tell names apart."""
    plain = text.str.normalize("NFKD").str.replace_all(r"\p{Mn}", "").str.to_lowercase()
    return " " + plain.str.replace_all(r"[^\pL\pN]+", " ").str.strip_chars()


@dataclass
class Thesaurus:
    name: str
    concepts: pl.DataFrame

    def search(self, text: str, limit: int = 20) -> list[Entry]:
        """Concepts with a name or entry term in which each word of `text` starts a word."""
        wanted = pl.select(_key(pl.lit(text[:_LONGEST_QUERY]))).item()
        if ui := self.id_of(text):
            return [self.brief(ui) | {"matched": None}]
        if not wanted.strip():
            return []
        key, found = pl.col("key"), self._terms
        for word in sorted({*wanted.split()}, key=len, reverse=True):
            found = found.filter(key.str.contains(f" {word}", literal=True))
        best = found.sort(
            key != wanted, "rank", ~key.str.starts_with(wanted), key.str.len_chars(), "term"
        ).unique("descriptor_ui", keep="first", maintain_order=True)
        return [
            self.brief(ui) | {"matched": term if rank else None}
            for ui, term, rank in best.head(max(limit, 0))["descriptor_ui", "term", "rank"].rows()
        ]

    def concept(self, ui: str) -> Entry:
        """With its scope note, entry terms, places in the trees, and the concepts under it."""
        row = self._row(ui)
        numbers = row["tree_numbers"] or []
        children = {child for number in numbers for child in self._children.get(number, ())}
        return self.brief(ui) | {
            "scope_note": row["scope_note"],
            "entry_terms": [term for term in row["entry_terms"] or () if term != row["name"]],
            "trees": [{"tree_number": number, "path": self._path(number)} for number in numbers],
            "children": sorted(map(self.brief, children), key=lambda child: child["name"]),
            "qualifiers": self.qualifiers(ui),
        }

    def brief(self, ui: str) -> Entry:
        row = self._row(ui)
        return {"ui": ui, "name": row["name"], "uri": row["uri"]}

    def qualifiers(self, ui: str) -> list[Entry]:
        """Those that the heading may take."""
        return (self._row(ui)["qualifiers"] if ui in self._row_nos else None) or []

    def role(self, ui: str) -> Role:
        """Catalogues have separate fields for places and for forms of publication."""
        row = self._row(ui) if ui in self._row_nos else {}
        trees = {number[0] for number in row.get("tree_numbers") or ()}
        kind = row.get("descriptor_class")
        if kind == 4 or (kind is None and trees == {"Z"}):
            return "place"
        return "form" if kind == 2 or (kind is None and trees == {"V"}) else "topic"

    def id_of(self, address: str) -> str | None:
        """The id of the concept that has this id or URI."""
        address = address.strip().strip("<>")
        spellings = (address, _MESH_ADDRESS.sub("", address).upper())
        return next((ui for ui in spellings if ui in self._row_nos), None)

    def named(self, name: str) -> list[str]:
        """The ids of the concepts that this is the name of, or else an entry term of."""
        if ui := self.id_of(name):
            return [ui]
        found = self._terms.filter(pl.col("key") == _key(pl.lit(name)), pl.col("key") != " ")
        # Punctuation alone tells some names apart, such as C, C# and C++.
        exact = found.filter(pl.col("term").str.to_lowercase() == name.lower())
        found = (found if exact.is_empty() else exact).filter(pl.col("rank") == pl.min("rank"))
        return sorted({*found["descriptor_ui"]})

    def _row(self, ui: str) -> Entry:
        if ui not in self._row_nos:
            raise NotFoundError(f"{self.name} has no heading {ui[:80]!r}; search for it by name")
        return self._current.row(self._row_nos[ui], named=True)

    def _path(self, number: str) -> list[Entry]:
        steps = number.split(".")
        above = (".".join(steps[:depth]) for depth in range(1, len(steps) + 1))
        return [self.brief(self._places[place]) for place in above if place in self._places]

    @cached_property
    def _current(self) -> pl.DataFrame:
        return self.concepts.filter("is_current").with_columns(uri=uri_of(pl.col("descriptor_ui")))

    @cached_property
    def _row_nos(self) -> dict[str, int]:
        return {ui: row_no for row_no, ui in enumerate(self._current["descriptor_ui"])}

    @cached_property
    def _terms(self) -> pl.DataFrame:
        lists = [pl.concat_list("name"), pl.col("entry_terms"), pl.col("permuted_terms")]
        terms = pl.concat(
            self._current.select("descriptor_ui", term=names, rank=rank).explode("term")
            for rank, names in enumerate(lists)
        )
        return terms.drop_nulls().with_columns(key=_key(pl.col("term")))

    @cached_property
    def _places(self) -> dict[str, str]:
        places = self._current.select("tree_numbers", "descriptor_ui").explode("tree_numbers")
        return dict(places.drop_nulls().rows())

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        children = defaultdict(list)
        for number, ui in self._places.items():
            children[number.rpartition(".")[0]].append(ui)
        return children


@dataclass
class Thesauri:
    """Reads a warehouse's vocabulary again only when the file has changed, and never waits."""

    warehouse: Path
    _stored: dict[str, tuple[object, pl.DataFrame]] = field(default_factory=dict)
    _made: dict[object, tuple[object, Thesaurus]] = field(default_factory=dict)
    _turn: threading.Lock = field(default_factory=threading.Lock)

    def get(self, name: str, model_terms: pl.DataFrame | None, model_key: object) -> Thesaurus:
        """The warehouse's concepts, and those of the model that it lacks."""
        with self._turn:
            state, stored = self._read(name)
            made_state, made = self._made.get((name, model_key), (None, None))
            if made is None or made_state != state:
                parts = [stored] if model_terms is None else [stored, _of_model(model_terms)]
                concepts = pl.concat(parts, how="diagonal_relaxed")
                if concepts.is_empty():
                    raise InputError(
                        f"{name} is not to be had from {self.warehouse}, nor from a model; "
                        "give --warehouse or --model"
                    )
                # A warehouse that knows a heading only from records has less to say of it.
                concepts = concepts.sort(
                    pl.col("descriptor_class").is_null() & pl.col("entry_terms").is_null(),
                    maintain_order=True,
                ).unique("descriptor_ui", keep="first", maintain_order=True)
                made = Thesaurus(name, concepts)
                self._made[name, model_key] = state, made
            return made

    def _read(self, name: str) -> tuple[object, pl.DataFrame]:
        files = filter(Path.exists, [self.warehouse, Path(f"{self.warehouse}.wal")])
        state = [file.stat().st_mtime_ns for file in files]
        former = self._stored.get(name, ([], pl.DataFrame(schema=_CONCEPTS)))
        if state != former[0]:
            try:
                with warehouse_file.reading(self.warehouse, waits=False) as database:
                    self._stored[name] = state, database.frame(sql_files.script("search/concepts"))
            except WarehouseError:  # An ingest is running. What was known before will do.
                return former
        return self._stored.get(name, former)


def _of_model(terms: pl.DataFrame) -> pl.DataFrame:
    others = terms.filter(~pl.col("is_preferred")).group_by("descriptor_ui")
    return (
        terms.filter("is_preferred")
        .select("descriptor_ui", pl.col("^(tree_numbers|scope_note)$"), name="term")
        .join(others.agg(entry_terms=pl.col("term").sort()), on="descriptor_ui", how="left")
        .with_columns(is_current=True)
    )
