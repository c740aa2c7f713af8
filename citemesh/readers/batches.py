"""Items gathered into Arrow tables, one for each kind of item."""

import re
import types
import typing
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

import pyarrow as pa

# Keyed by the item class's name in snake case. Every table starts with the column `file_no`.
Batch = dict[str, pa.Table]


class Rows(NamedTuple):
    """Items of one kind that Arrow has parsed already, as there are too many for Python."""

    kind: str
    table: pa.Table


_SCALARS = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}


@cache
def _arrow_type(annotation: Any) -> pa.DataType:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is typing.Literal:
        return pa.string()
    if origin is Sequence:
        return pa.list_(_arrow_type(arguments[0]))
    if origin in (types.UnionType, typing.Union):
        return _arrow_type(arguments[0])
    if annotation in _SCALARS:
        return _SCALARS[annotation]
    fields = typing.get_type_hints(annotation).items()
    return pa.struct([(name, _arrow_type(field)) for name, field in fields])


def to_batch(numbered_items: Iterable[tuple[int, tuple[Any, ...]]]) -> Batch:
    by_kind = defaultdict(list)
    tables = defaultdict(list)
    for file_no, item in numbered_items:
        if isinstance(item, Rows):
            file_nos = pa.repeat(file_no, len(item.table))
            tables[item.kind].append(item.table.add_column(0, "file_no", file_nos))
        else:
            by_kind[type(item)].append((file_no, item))
    batch = {name: pa.concat_tables(parts) for name, parts in tables.items()}
    for kind, rows in by_kind.items():
        file_nos, items = zip(*rows, strict=True)
        table = pa.Table.from_struct_array(pa.array(items, _arrow_type(kind)))
        name = re.sub(r"(?<=.)(?=[A-Z])", "_", kind.__name__).lower()
        batch[name] = table.add_column(0, "file_no", pa.array(file_nos, pa.int64()))
    return batch


def combine(batches: Iterable[Batch], limit_bytes: int) -> Iterable[Batch]:
    """Join small batches, since each statement that stores one has a fixed cost."""
    tables: dict[str, list[pa.Table]] = defaultdict(list)
    size = 0
    for batch in batches:
        for name, table in batch.items():
            tables[name].append(table)
            size += table.nbytes
        if size >= limit_bytes:
            yield {name: pa.concat_tables(tables.pop(name)) for name in list(tables)}
            size = 0
    if tables:
        yield {name: pa.concat_tables(parts) for name, parts in tables.items()}
