"""MeSH as a model knows it, brought up to date by a warehouse if there is one."""

import logging
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import polars as pl

from citemesh.runtime.errors import InputError, WarehouseError
from citemesh.store import sql_files, warehouse_file

_log = logging.getLogger(__name__)
_TREES = {"descriptor_ui": pl.String, "tree_number": pl.String}


@dataclass
class Mesh:
    known_terms: pl.DataFrame  # The model's: descriptor_ui, term, is_preferred.
    warehouse: Path | None = None
    new_names: dict[str, str] = field(default_factory=dict)
    removed: list[str] = field(default_factory=list)

    @cached_property
    def tree_numbers(self) -> pl.DataFrame:
        """descriptor_ui and tree_number. Empty if MeSH itself was never loaded."""
        if self.warehouse:
            with warehouse_file.reading(self.warehouse) as database:
                return database.frame("from current_tree_numbers")
        if "tree_numbers" not in self.known_terms.columns:
            return pl.DataFrame(schema=_TREES)
        places = self.known_terms.select("descriptor_ui", tree_number="tree_numbers")
        return places.explode("tree_number").drop_nulls()

    @cached_property
    def terms(self) -> pl.DataFrame:
        """The model's terms and the new names: descriptor_ui, term, is_preferred."""
        schema = {"descriptor_ui": pl.String, "term": pl.String}
        renamed = pl.DataFrame([*self.new_names.items()], schema, orient="row")
        is_outdated = pl.col("descriptor_ui").is_in([*self.new_names])
        kept = self.known_terms.select(*schema, pl.col("is_preferred") & ~is_outdated)
        return pl.concat([renamed.with_columns(is_preferred=True), kept])

    def descriptor(self, given: str) -> str:
        """The id of a heading given by id, name or entry term, in any letter case."""
        wanted = " ".join(given.lower().split())
        found = self.terms.filter(
            (pl.col("descriptor_ui") == wanted.upper())
            | (pl.col("term").str.to_lowercase() == wanted)
        )
        if found.is_empty():
            raise InputError(
                f"the model knows no heading {given!r}; give an id such as D006801, or a name "
                "such as Humans, and repeat the option for each further one"
            )
        return str(found.sort("is_preferred", descending=True)["descriptor_ui"][0])

    def subtree(self, given: str) -> list[str]:
        """The ids at and under a heading, a tree number or a category's letter."""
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


def current_mesh(terms: pl.DataFrame, edition: int | None, warehouse: Path) -> Mesh:
    """A warehouse that is absent, or whose MeSH is older than the model's, changes nothing."""
    if not warehouse.is_file():
        return Mesh(terms)
    try:
        with warehouse_file.reading(warehouse) as database:
            stored = database.frame(sql_files.script("reports/mesh_names"), [edition])
    except WarehouseError as error:
        # A long ingest must not stop a model that needs no warehouse.
        _log.warning("warning: headings follow the model's own edition of MeSH, as %s", error)
        return Mesh(terms)
    if stored.is_empty():
        return Mesh(terms)
    known = terms.filter("is_preferred").join(stored, on="descriptor_ui", how="left")
    is_removed = ~pl.col("is_current")
    if 2 * known["is_newer"].sum() > len(known):
        # The model's edition may never have been loaded here. Ids only grow, so a heading that a
        # whole newer edition lacks was removed, unless it is newer still.
        accession = pl.col("descriptor_ui").str.slice(1).cast(pl.Int64, strict=False)
        is_removed = is_removed.fill_null(accession < stored.select(accession.max()).item())
    renamed = known.filter(pl.col("name") != pl.col("term")).select("descriptor_ui", "name")
    removed = known.filter(is_removed)["descriptor_ui"].to_list()
    return Mesh(terms, warehouse, dict(renamed.rows()), removed)
