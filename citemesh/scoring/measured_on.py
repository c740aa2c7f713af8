"""What a score was measured on. Every report of a score shows this beside it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.selection import DocIds

_EXCLUDED_SHOWN = 5


@dataclass(frozen=True)
class System:
    name: str
    threshold: float | None = None  # None for a file, whose suggestions count as they are.
    # Against every heading that the indexers assigned, whether it counts in the scores or not.
    recall_of_all_headings: float | None = None
    lookups: Sequence[str] = ()  # What it drew on besides the documents, such as contexts.

    def __str__(self) -> str:
        if self.threshold is None:
            return f"{self.name}, as given"
        lookups = "".join(f", with {name.replace('_', ' ')}" for name in self.lookups)
        return f"{self.name}, at threshold {self.threshold:.3g}{lookups}"


@dataclass(frozen=True)
class MeasuredOn:
    count_documents: int
    count_without_abstract: int
    source: str
    where: str | None = None
    kind: str = "documents with headings"
    count_training_documents: int = 0
    systems: Sequence[System] = ()
    limit: int | None = None
    count_headings: int | None = None  # None if every heading counts.
    excluded: dict[str, str] = field(default_factory=dict)  # Names, by id.
    share_of_headings_counted: float = 1.0  # Among those that the indexers assigned.
    count_unrecognisable_documents: int = 0  # Training documents that `pack` left out.

    def __str__(self) -> str:
        return "\n".join(self.sentences())

    def sentences(self) -> Iterator[str]:
        if self.count_training_documents:
            yield (
                f"Not a fair test: the model was trained on {self.count_training_documents:,} of "
                "these documents, which flatters it."
            )
        if self.count_unrecognisable_documents:
            yield (
                f"The packed model no longer knows {self.count_unrecognisable_documents:,} of its "
                "training documents. If any of those is among these, it flatters the model."
            )
        where = f" where {' '.join(self.where.split())}" if self.where else ""
        yield (
            f"Measured on {self.count_documents:,} {self.kind} in {self.source}{where}. "
            f"Without an abstract: {self.count_without_abstract:,}."
        )
        limit = f", with a limit of {self.limit:,} a document" if self.limit else ""
        for system in self.systems:
            yield f"Suggestions: {system}{limit}."
        if self.count_headings:
            yield f"Only {self.count_headings:,} of the headings can count."
        if names := [*self.excluded.values()]:
            rest = len(names) - _EXCLUDED_SHOWN
            more = f"; and {rest:,} more" * (rest > 0)
            yield f"Excluded: {'; '.join(names[:_EXCLUDED_SHOWN])}{more}."
        if self.share_of_headings_counted < 1:
            found = " and ".join(
                f"{system.name} found {system.recall_of_all_headings:.1%}"
                for system in self.systems
            )
            yield (
                f"So the scores cover {self.share_of_headings_counted:.1%} of the headings that "
                "the indexers assigned." + f" Of all that they assigned, {found}." * bool(found)
            )


def read_gold(warehouse: Database, doc_ids: DocIds) -> pl.DataFrame:
    """Every heading that the indexers assigned: doc_id and descriptor_ui."""
    return warehouse.frame(
        sql_files.script("evaluation/selected_headings"), selected_documents=doc_ids
    )


def describe(
    warehouse: Database,
    doc_ids: DocIds,
    scope: Collection[str] | None,
    left_out: Collection[str] = (),
    **facts: Any,
) -> MeasuredOn:
    """Only the headings in `scope`, if given, and not `left_out` count. `facts` are fields."""
    assigned = read_gold(warehouse, doc_ids)["descriptor_ui"]
    counted = assigned.filter(~assigned.is_in(left_out))
    if scope is not None:
        counted = counted.filter(counted.is_in(scope))
    return MeasuredOn(
        len(doc_ids),
        warehouse.value(
            sql_files.script("evaluation/count_without_abstract"), selected_documents=doc_ids
        ),
        count_headings=None if scope is None else len(scope),
        share_of_headings_counted=len(counted) / len(assigned) if len(assigned) else 1.0,
        **{"source": warehouse.path.name if warehouse.path else "memory", **facts},
    )
