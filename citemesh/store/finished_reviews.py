"""The records that are done, as the table that the view `reviews` reads."""

import json
from functools import cached_property
from pathlib import Path
from typing import Self

import pyarrow as pa

from citemesh.readers.items import Record
from citemesh.readers.plain import from_plain
from citemesh.store.review_file import transaction
from citemesh.store.reviews import Entry, abstract_of

_FINISHED = """
    select
        record_id as review_no, batch_id, name as batch, position, source, model_path as model,
        vocabulary, changed_at as reviewed_at, title, decisions, record
    from records inner join batches using (batch_id) inner join texts using (record_id)
    where is_done order by record_id
"""


class FinishedReviews:
    """A database can be given it as a table. The file is read when a query first needs it."""

    schema = pa.schema(
        {
            **dict.fromkeys(("review_no", "batch_id", "position"), pa.int64()),
            **dict.fromkeys(("batch", "source", "model", "vocabulary", "reviewed_at"), pa.string()),
            **dict.fromkeys(("own_id", "pmcid", "doi", "title", "abstract"), pa.string()),
            **{"pmid": pa.int32(), "decisions": pa.string()},
        }
    )

    def __init__(self, path: Path | None) -> None:
        self._path = path

    @cached_property
    def table(self) -> pa.Table:
        rows = []
        for row in self._rows.values():
            record = json.loads(row["record"])
            ids = {name: record[name] for name in ("own_id", "pmid", "pmcid", "doi")}
            rows.append(row | ids | {"abstract": abstract_of(record)})
        return pa.Table.from_pylist(rows, self.schema)

    def record(self, review_no: int) -> Record:
        record: Record = from_plain(Record, json.loads(self._rows[review_no]["record"]))
        return record

    @cached_property
    def _rows(self) -> dict[int, Entry]:
        if self._path is None:
            return {}
        with transaction(self._path) as connection:
            return {row["review_no"]: dict(row) for row in connection.execute(_FINISHED)}

    def to_arrow(self) -> Self:
        return self

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.table.__arrow_c_stream__(requested_schema)
