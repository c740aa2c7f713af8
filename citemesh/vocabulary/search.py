"""A vocabulary in memory, for a person who looks for a heading."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import polars as pl

from citemesh.store.reviews import NotFoundError
from citemesh.vocabulary.uris import uri_of

type Entry = dict[str, Any]
type Role = Literal["topic", "place", "form"]

_LONGEST_QUERY = 200
_MESH_ADDRESS = re.compile(r"^https?://id\.nlm\.nih\.gov/mesh/(\d{4}/)?")
_LIST = pl.List(pl.String)
CONCEPTS: dict[str, Any] = {
    **dict.fromkeys(("descriptor_ui", "name", "scope_note"), pl.String),
    **dict.fromkeys(("entry_terms", "permuted_terms", "tree_numbers", "parents"), _LIST),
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
    concepts: pl.DataFrame  # With the columns of CONCEPTS.
    # For every heading, if no file says which it takes.
    any_qualifiers: list[Entry] = field(default_factory=list)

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
        if numbers := row["tree_numbers"]:
            trees = [{"tree_number": number, "path": self._path(number)} for number in numbers]
        else:
            parents = [parent for parent in row["parents"] or () if parent in self._row_nos]
            trees = [{"tree_number": None, "path": self._path_through(p, ui)} for p in parents]
        children = {child for place in numbers or [ui] for child in self._children.get(place, ())}
        return self.brief(ui) | {
            "scope_note": row["scope_note"],
            "entry_terms": [term for term in row["entry_terms"] or () if term != row["name"]],
            "trees": trees,
            "children": sorted(map(self.brief, children), key=lambda child: child["name"]),
            "qualifiers": self.qualifiers(ui),
        }

    def brief(self, ui: str) -> Entry:
        row = self._row(ui)
        return {"ui": ui, "name": row["name"], "uri": row["uri"]}

    def qualifiers(self, ui: str) -> list[Entry]:
        """Those that the heading may take."""
        allowed = self._row(ui)["qualifiers"] if ui in self._row_nos else None
        return allowed or (self.any_qualifiers if self.role(ui) != "form" else [])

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
        if uis := self._ids_by_name.get(name.lower()):
            return uis
        # Semen/analysis is a heading with a qualifier, and not Semen Analysis.
        terms = self._terms_with_slash if "/" in name else self._terms
        found = terms.filter(pl.col("key") == _key(pl.lit(name)), pl.col("key") != " ")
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

    def _path_through(self, parent: str, ui: str) -> list[Entry]:
        """Up by each concept's first parent. The links may hold a cycle."""
        path, above = [ui], [parent]
        while above := [p for p in above if p in self._row_nos and p not in path]:
            path.insert(0, above[0])
            above = self._row(above[0])["parents"] or []
        return [*map(self.brief, path)]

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
    def _terms_with_slash(self) -> pl.DataFrame:
        return self._terms.filter(pl.col("term").str.contains("/"))

    @cached_property
    def _ids_by_name(self) -> dict[str, list[str]]:
        ids = defaultdict(list)
        for ui, name in sorted(self._current["descriptor_ui", "name"].rows()):
            ids[name.lower()].append(ui)
        return ids

    @cached_property
    def _places(self) -> dict[str, str]:
        places = self._current.select("tree_numbers", "descriptor_ui").explode("tree_numbers")
        return dict(places.drop_nulls().rows())

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        """By the tree number above them, and by the id of a parent."""
        children = defaultdict(list)
        for ui, parent in self._current["descriptor_ui", "parents"].explode("parents").rows():
            children[parent].append(ui)
        for number, ui in self._places.items():
            children[number.rpartition(".")[0]].append(ui)
        return children
