"""Delimited files of many millions of rows, cut into columns by Arrow rather than by Python."""

import re
from collections.abc import Mapping, Sequence

import pyarrow as pa

from citemesh.runtime.errors import InputError

BLOCK_BYTES = 16 << 20
_BLANK_ROW = re.compile(rb"^[ \t,;|]+\r?$", re.MULTILINE)


def parse_columns(
    block: bytes, names: Sequence[str], wanted: Mapping[str, pa.DataType], **dialect: object
) -> pa.Table:
    from pyarrow import csv

    try:
        return csv.read_csv(
            pa.BufferReader(block),
            csv.ReadOptions(column_names=names, block_size=4 << 20),
            csv.ParseOptions(**dialect),
            csv.ConvertOptions(column_types=wanted, include_columns=[*wanted], null_values=[]),
        )
    except pa.ArrowInvalid as error:
        # Looking for rows that only seem filled costs more than parsing, so it waits until now.
        filled, count_blank = _BLANK_ROW.subn(b"", block)
        if count_blank:
            return parse_columns(filled + b"\n", names, wanted, **dialect)
        cause = " ".join(str(error).split())[:160]
        raise InputError(
            f"a row is cut short or malformed ({cause}); correct it, or download the file again"
        ) from None
