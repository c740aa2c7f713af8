"""A vocabulary as a model knows it, brought up to date by a warehouse if there is one."""

import logging
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from citemesh.runtime.errors import InputError, WarehouseError
from citemesh.store import sql_files, warehouse_file
from citemesh.store.database import Database
from citemesh.vocabulary.uris import uri_of

_log = logging.getLogger(__name__)
_TREES = {"descriptor_ui": pl.String, "tree_number": pl.String}
_DETAILS: dict[str, Any] = {
    "notation": pl.String,
    "scope_note": pl.String,
    "parents": pl.List(pl.String),
}
_LOADED_NAMES = "select concept_id as descriptor_ui, name, is_current from loaded_concepts"


@dataclass
class Vocabulary:
    """MeSH, or whichever other one a model suggests."""

    # The model's: descriptor_ui, term, is_preferred, and since format 2 vocabulary and _DETAILS.
    known_terms: pl.DataFrame
    warehouse: Path | None = None
    new_names: dict[str, str] = field(default_factory=dict)
    removed: list[str] = field(default_factory=list)

    @cached_property
    def name(self) -> str:
        names = self.known_terms.get_column("vocabulary", default=pl.Series()).drop_nulls()
        return names[0] if len(names) else "MeSH"

    @property
    def is_mesh(self) -> bool:
        return self.name == "MeSH"

    @cached_property
    def concepts(self) -> pl.DataFrame:
        """descriptor_ui, name, notation, scope_note and parents."""
        known = pl.concat([pl.DataFrame(schema=_DETAILS), self.known_terms], how="diagonal_relaxed")
        name = pl.col("descriptor_ui").replace_strict(
            self.new_names, default=pl.col("term"), return_dtype=pl.String
        )
        return known.filter("is_preferred").select("descriptor_ui", name.alias("name"), *_DETAILS)

    @cached_property
    def notations(self) -> dict[str, str]:
        return dict(self.concepts.select("descriptor_ui", "notation").drop_nulls().rows())

    @cached_property
    def parents(self) -> pl.DataFrame:
        """descriptor_ui and parent_ui. The links may hold a cycle."""
        if self.is_mesh:
            above = self.tree_numbers.rename({"descriptor_ui": "parent_ui"})
            below = self.tree_numbers.with_columns(pl.col("tree_number").str.extract(r"^(.*)\."))
            links = below.join(above, "tree_number").drop("tree_number").unique()
        else:
            links = self.concepts.select("descriptor_ui", parent_ui="parents").explode("parent_ui")
        return links.filter(pl.col("descriptor_ui") != pl.col("parent_ui")).sort(pl.all())

    @cached_property
    def ancestors(self) -> pl.DataFrame:
        """descriptor_ui and ancestor_ui, which is at or above it. Empty without a hierarchy."""
        with Database() as database:
            if not self.is_mesh:
                script = sql_files.script("evaluation/concept_ancestors")
                return database.frame(script, parents=self.parents)
            database.register("current_tree_numbers", self.tree_numbers)
            database.execute(sql_files.warehouse("analysis")["heading_ancestors"])
            return database.frame("select descriptor_ui, ancestor_ui from heading_ancestors")

    @cached_property
    def tree_numbers(self) -> pl.DataFrame:
        """descriptor_ui and tree_number. Empty if MeSH itself was never loaded."""
        if self.warehouse:
            return _read(self.warehouse, "from current_tree_numbers")
        if "tree_numbers" not in self.known_terms.columns:
            return pl.DataFrame(schema=_TREES)
        places = self.known_terms.select("descriptor_ui", tree_number="tree_numbers")
        return places.explode("tree_number").drop_nulls()

    @cached_property
    def terms(self) -> pl.DataFrame:
        """The model's terms and the new names: descriptor_ui, term, is_preferred, vocabulary."""
        schema = {"descriptor_ui": pl.String, "term": pl.String}
        renamed = pl.DataFrame([*self.new_names.items()], schema, orient="row")
        is_outdated = pl.col("descriptor_ui").is_in([*self.new_names])
        kept = self.known_terms.select(*schema, pl.col("is_preferred") & ~is_outdated)
        terms = pl.concat([renamed.with_columns(is_preferred=True), kept])
        return terms.with_columns(vocabulary=pl.lit(self.name))

    def with_known_ids(self, headings: pl.DataFrame) -> pl.DataFrame:
        """A label without a vocabulary is its own id, which files may write in another case."""
        known = self.concepts["descriptor_ui"]
        if not len(plain := known.filter(~known.str.contains(r"^D\d+$|://"))):
            return headings
        ids, spellings = pl.col("descriptor_ui"), {name.lower(): name for name in plain}
        respelled = ids.str.to_lowercase().replace_strict(spellings, default=ids)
        return headings.with_columns(respelled).unique(["doc_id", "descriptor_ui"])

    def descriptor(self, given: str) -> str:
        """The id of a heading given by id, URI, notation, name or entry term, in any case."""
        wanted, ids = " ".join(given.lower().split()), pl.col("descriptor_ui")
        bare = wanted.removeprefix("<").removesuffix(">")
        for listing, column, value in [
            (self.concepts, ids, bare),
            (self.concepts, pl.col("name"), wanted),
            (self.terms, pl.col("term"), wanted),
            (self.concepts, uri_of(ids), bare),
            (self.concepts, pl.col("notation"), wanted),
        ]:
            if len(found := listing.filter(column.str.to_lowercase() == value)):
                return str(found["descriptor_ui"][0])
        example = self.concepts.select("descriptor_ui", "name").row(0)
        raise InputError(
            "the model knows no heading {!r}; give an id such as {}, or a name such as {}, "
            "and repeat the option for each further one".format(
                given, *(("D006801", "Humans") if self.is_mesh else example)
            )
        )

    def subtree(self, given: str) -> list[str]:
        """The ids at and under a heading; in MeSH also a tree number or a category's letter."""
        if not self.is_mesh:
            top = self.descriptor(given)
            if self.parents.is_empty():
                raise InputError(
                    f"the model knows no broader links in {self.name}; use --exclude, "
                    "or load the vocabulary as SKOS and train again"
                )
            return sorted({top, *self.ancestors.filter(ancestor_ui=top)["descriptor_ui"]})
        if self.tree_numbers.is_empty():
            raise InputError(
                "MeSH's trees are not loaded; `citemesh ingest` MeSH, and give that --warehouse"
            )
        path = pl.col("tree_number") + "."
        root = given.strip().upper()
        under = self.tree_numbers.filter(
            path.str.starts_with(root if len(root) == 1 else f"{root}.")
        )
        if not under.is_empty():
            return under["descriptor_ui"].to_list()
        top = self.descriptor(given)
        roots = self.tree_numbers.filter(descriptor_ui=top)["tree_number"]
        under = self.tree_numbers.filter(
            pl.any_horizontal(False, *(path.str.starts_with(f"{root}.") for root in roots))
        )
        return [top, *under["descriptor_ui"]]


def current_vocabulary(terms: pl.DataFrame, edition: int | None, warehouse: Path) -> Vocabulary:
    """A warehouse that is absent, or whose MeSH is older than the model's, changes nothing."""
    own = Vocabulary(terms)
    if not warehouse.is_file():
        return own
    try:
        if not own.is_mesh:
            return _updated(terms, _read(warehouse, _LOADED_NAMES))
        stored = _read(warehouse, sql_files.script("reports/mesh_names"), edition)
    except WarehouseError as error:
        # A long ingest must not stop a model that needs no warehouse.
        _log.warning(
            "warning: headings follow the model's own edition of %s, as %s", own.name, error
        )
        return own
    if stored.is_empty():
        return own
    known = terms.filter("is_preferred").join(stored, on="descriptor_ui", how="left")
    is_removed = ~pl.col("is_current")
    if 2 * known["is_newer"].sum() > len(known):
        # The model's edition may never have been loaded here. Ids only grow, so a heading that a
        # whole newer edition lacks was removed, unless it is newer still.
        accession = pl.col("descriptor_ui").str.slice(1).cast(pl.Int64, strict=False)
        is_removed = is_removed.fill_null(accession < stored.select(accession.max()).item())
    renamed = known.filter(pl.col("name") != pl.col("term")).select("descriptor_ui", "name")
    removed = known.filter(is_removed)["descriptor_ui"].to_list()
    return Vocabulary(terms, warehouse, dict(renamed.rows()), removed)


def _read(warehouse: Path, query: str, *parameters: Any) -> pl.DataFrame:
    with warehouse_file.reading(warehouse, only=query) as database:
        return database.frame(query, parameters)


def _updated(terms: pl.DataFrame, stored: pl.DataFrame) -> Vocabulary:
    known = terms.filter("is_preferred").join(stored, on="descriptor_ui")
    renamed = known.filter(pl.col("name") != pl.col("term")).select("descriptor_ui", "name")
    removed = known.filter(~pl.col("is_current"))["descriptor_ui"].to_list()
    return Vocabulary(terms, None, dict(renamed.rows()), removed)
