"""Choosing documents with a user's `--where`."""

import numpy as np
from numpy.typing import NDArray

from citemesh.runtime.errors import QueryError, WarehouseError
from citemesh.store.database import Database
from citemesh.store.outputs import show_outputs

DocIds = NDArray[np.int64]

_LABELLED = """
    select distinct doc_id from given_labels semi join document_sections using (doc_id)
    where concept_id is not null and ($1 or vocabulary = current_vocabulary())
"""


def select_documents(
    warehouse: Database,
    where: str | None,
    labelled: bool = False,
    with_stubs: bool = False,
    in_any_vocabulary: bool = False,
) -> DocIds:
    """The matching ids, in order. With `labelled`, those with headings and text."""
    if not warehouse.value("select count(*) from documents"):
        raise WarehouseError("the warehouse holds no documents; load some with `citemesh ingest`")
    if where:
        show_outputs(warehouse)
    try:
        matching = warehouse.select_where("documents", where or "true", "doc_id, is_stub")
    except QueryError as error:
        raise QueryError(
            f"--where {where!r} is not a condition on `documents` ({error}); "
            'write one such as "year >= 2000"'
        ) from None
    if not len(matching):
        raise WarehouseError(f"no document matches --where {where!r}; widen the condition")
    is_chosen = with_stubs | ~matching["is_stub"].to_numpy()
    doc_ids: DocIds = np.sort(matching["doc_id"].to_numpy()[is_chosen])
    if not len(doc_ids):
        raise WarehouseError(
            f"the {len(matching):,} documents chosen were loaded without their text; "
            "ingest their files again with a wider --text-where, or none"
        )
    if labelled:
        usable = warehouse.arrow(_LABELLED, [in_any_vocabulary])
        doc_ids = np.intersect1d(doc_ids, usable["doc_id"].to_numpy())
    return doc_ids
