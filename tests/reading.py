"""Running the readers without a warehouse."""

import io

import pytest
import xlsxwriter

from citemesh.readers.format import ReadOptions
from citemesh.readers.sources import find_sources
from citemesh.readers.units import read_units
from citemesh.runtime.errors import InputError
from citemesh.runtime.progress import silent


def read(path, kind="record", **options):
    items = []
    for unit in read_units(find_sources([path]), ReadOptions(**options), silent):
        for batch in unit.batches:
            items += batch[kind].drop_columns("file_no").to_pylist() if kind in batch else []
        for file in unit.files:
            if file.fault:
                raise InputError(file.fault)
    return items


def fault(path, **options):
    with pytest.raises(InputError) as error:
        read(path, **options)
    assert "\n" not in str(error.value)
    return str(error.value)


def texts(record):
    return [text for section in record["sections"] for text in section["paragraphs"]]


def workbook(**sheets):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, cells in enumerate(rows):
                sheet.write_row(number, 0, cells)
    return out.getvalue()
