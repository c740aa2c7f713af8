"""Workbooks: .xlsx, .xls and .ods."""

from citemesh.readers import grids, tables
from citemesh.readers.format import Context, Format


def recognises(head: bytes, context: Context) -> bool:
    return grids.is_workbook(head, context.suffix)


FORMAT = Format("Excel", recognises, tables.parse, tables.split)
