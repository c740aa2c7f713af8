"""Which headings get a classifier, and which documents carry them."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from citemesh.features.matrices import row_numbers
from citemesh.per_heading.settings import MAX_HEADINGS
from citemesh.readers.identifiers import parse_descriptor_ui
from citemesh.runtime.errors import InputError
from citemesh.scoring.measured_on import read_gold
from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.selection import DocIds

DEFAULT_TOP = 50


def choose_headings(
    warehouse: Database, doc_ids: DocIds, top: int | None, listed: Sequence[str] = ()
) -> pl.DataFrame:
    """descriptor_ui, name and count_documents of the `top` most frequent and the listed ones."""
    top = (0 if listed else DEFAULT_TOP) if top is None else top
    if top < 0 or not 0 < top + len(listed) <= MAX_HEADINGS:
        raise InputError(
            f"--learner takes 1 to {MAX_HEADINGS:,} headings; change --top, "
            "or leave out --learner to train the default model on all"
        )
    counted = warehouse.frame(
        sql_files.script("training/heading_frequencies"), selected_documents=doc_ids
    )
    if counted.is_empty():
        raise InputError("no heading of these documents is a known descriptor; load MeSH")
    wanted = [_descriptor(warehouse, counted, text) for text in listed]
    return counted.filter((pl.int_range(pl.len()) < top) | pl.col("descriptor_ui").is_in(wanted))


def assignments(warehouse: Database, doc_ids: DocIds, headings: pl.DataFrame) -> NDArray[np.bool_]:
    """Documents by headings."""
    gold = read_gold(warehouse, doc_ids)
    gold = gold.join(headings.with_row_index("heading_no"), on="descriptor_ui")
    is_assigned = np.zeros((len(doc_ids), len(headings)), bool)
    is_assigned[row_numbers(gold, doc_ids), gold["heading_no"].to_numpy()] = True
    return is_assigned


def _descriptor(warehouse: Database, counted: pl.DataFrame, text: str) -> str:
    name = " ".join(text.split()).lower()
    found = [
        parse_descriptor_ui(text),
        *counted.filter(pl.col("name").str.to_lowercase() == name)["descriptor_ui"],
        *warehouse.frame(
            "select concept_id from concept_terms where lower(term) = ? order by 1", [name]
        ).to_series(),
    ]
    for descriptor_ui in filter(None, found):
        if descriptor_ui in counted["descriptor_ui"]:
            return descriptor_ui
    if any(found):
        raise InputError(f"no training document carries {text!r}; widen --where, or leave it out")
    raise InputError(f"{text!r} is not a MeSH heading; give one name or id for each --heading")
