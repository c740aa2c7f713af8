"""Parquet tables. A column of headings or references may hold lists."""

from citemesh.readers import grids, tables
from citemesh.readers.format import Context, Format


def recognises(head: bytes, context: Context) -> bool:
    return head.startswith(grids.PARQUET_MAGIC)


FORMAT = Format("Parquet", recognises, tables.parse, tables.split)
