"""The texts and dicts that a Python program gives, as records."""

from collections.abc import Iterable, Mapping
from typing import Any

from citemesh.api.arguments import check_type
from citemesh.readers.cleaning import cleaned
from citemesh.readers.fields import record_from_fields, record_from_text
from citemesh.readers.items import Record
from citemesh.runtime.errors import InputError


def records_from(given: Any) -> list[Record]:
    if hasattr(given, "columns"):  # Iterating over pandas' frame would index its column names.
        raise InputError(
            "a frame is not a list of records; "
            'give frame.to_dicts() in polars, or frame.to_dict("records") in pandas'
        )
    entries = [given] if isinstance(given, str | bytes | Mapping) else given
    check_type("records", entries, Iterable, "texts or dicts, or use predict_files for files")
    return [_record(entry, f"record {number}") for number, entry in enumerate(entries, 1)]


def _record(entry: Any, name: str) -> Record:
    check_type(name, entry, str | Mapping, 'a text, or a dict with "title" or "abstract"')
    try:
        return cleaned(
            record_from_text(entry) if isinstance(entry, str) else record_from_fields(entry, False)
        )
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
