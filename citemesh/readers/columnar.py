"""Delimited files of many millions of rows, cut into columns by Arrow rather than by Python."""

from collections.abc import Mapping, Sequence

import pyarrow as pa

from citemesh.errors import InputError

BLOCK_BYTES = 32 << 20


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
        cause = " ".join(str(error).split())[:160]
        raise InputError(f"a row is cut short or malformed ({cause}); download it again") from None
