"""Records from JSON objects: citemesh's own keys and their like, Europe PMC's and OpenAlex's."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import Any

from citemesh.readers import columns, europe_pmc, openalex
from citemesh.readers.columns import ESSENTIAL_FIELDS, Places
from citemesh.readers.fields import build_record, fields_at, overridden
from citemesh.readers.format import ReadOptions
from citemesh.readers.items import Notice, Record, Rejection
from citemesh.readers.odd_ids import OddIds
from citemesh.runtime.errors import InputError

# The keys under which BioASQ, Europe PMC, OpenAlex, iCite and others put a list of records.
LIST_KEYS = ("articles", "documents", "resultList", "result", "results", "data", "records", "items")
# Dotted names of columns, such as "externalIds.PubMed", are also paths into nested objects.
_PATHS = [name for name in ", ".join(columns.COLUMN_NAMES.values()).split(", ") if "." in name]
_KNOWN_PATHS = {
    key: [path for path in _PATHS if path.startswith(f"{key}.")]
    for key in (path.partition(".")[0] for path in _PATHS)
}
TOO_DEEP = "its brackets nest deeper than the limit of 500 levels; check that it holds articles"


def records_from(
    entries: Iterable[tuple[int, Any]], options: ReadOptions, is_first_chunk: bool
) -> Iterator[Record | Notice | Rejection]:
    """Each entry is a line number, and an object or a list or page of objects."""
    chosen = tuple((field, tuple(names)) for field, names in options.columns.items())
    paths = [name for names in options.columns.values() for name in names if "." in name]
    seen: list[dict[str, Any]] = []
    odd_ids = OddIds()
    for line, value in entries:
        try:
            for entry in _objects(value):
                nesting = _KNOWN_PATHS.keys() & entry.keys()
                for path in chain(paths, *(_KNOWN_PATHS[key] for key in sorted(nesting))):
                    entry |= _nested(entry, path)
                seen.append(entry)
                record = _record(entry, chosen, options.with_labels, odd_ids.faults)
                yield odd_ids.checked(record, f"line {line}")
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None
    yield from odd_ids.notices()
    if is_first_chunk and seen:  # Any one object may lack a key, but not all of them.
        columns.check_present([*dict.fromkeys(chain.from_iterable(seen))], options.columns)
    if is_first_chunk or len(seen) >= columns.SAMPLE_ROWS:
        _check_no_text_is_missed(seen, options.columns)


def _check_no_text_is_missed(entries: list[dict[str, Any]], chosen: columns.Chosen) -> None:
    flat = [
        entry
        | {
            f"{key}.{inner_key}": inner
            for key, value in entry.items()
            if isinstance(value, dict) and not _places((key,), ())
            for inner_key, inner in value.items()
        }
        for entry in entries
        if not (europe_pmc.recognises(entry) or openalex.recognises(entry))
    ]
    # Only the commonest keys, as objects that each have keys of their own would fill a square.
    keys = [key for key, _ in Counter(chain.from_iterable(flat)).most_common(200)]
    columns.check_no_text_is_missed(keys, [[*map(entry.get, keys)] for entry in flat], chosen)


def is_page(entry: Iterable[str]) -> bool:
    """Whether an object with these keys could be a wrapper round records rather than a record."""
    return ESSENTIAL_FIELDS.isdisjoint(_places(tuple(entry), ()))


def _objects(value: Any) -> Iterator[dict[str, Any]]:
    waiting = [value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += reversed(value)
        elif not isinstance(value, dict):
            raise InputError('not a record; write an object with "title" or "abstract"')
        elif is_page(value) and (
            keys := [key for key in LIST_KEYS if isinstance(value.get(key), list | dict)]
        ):
            waiting.append(value[keys[0]])
        else:
            yield value


def _nested(entry: dict[str, Any], path: str) -> dict[str, Any]:
    value: Any = entry
    for key in path.split("."):
        if not isinstance(value, dict) or key not in value:
            return {}
        value = value[key]
    return {path: value}


@lru_cache(maxsize=1024)
def _places(keys: tuple[str, ...], chosen: tuple[tuple[str, tuple[str, ...]], ...]) -> Places:
    return columns.find_places(keys, dict(chosen))


def _record(
    entry: dict[str, Any],
    chosen: tuple[tuple[str, tuple[str, ...]], ...],
    with_labels: bool,
    faults: list[str],
) -> Record:
    places = _places(tuple(entry), chosen)
    fields = fields_at(places, [*entry.values()])
    for service in (europe_pmc, openalex):
        if service.recognises(entry):
            try:
                record: Record = service.to_record(entry)
            except AttributeError, TypeError, ValueError:
                raise InputError(
                    f"this is not laid out as {service.NAME} gives it; "
                    "save its reply unchanged, or keep only the keys that citemesh reads"
                ) from None
            if chosen:
                record = overridden(record, fields, dict(chosen))
            return record if with_labels else record._replace(headings=())
    if ESSENTIAL_FIELDS.isdisjoint(places) and ("id" not in places or _has_text(entry, places)):
        raise InputError(
            f'not a record: no key is "title" or "abstract" (found: {columns.listed([*entry])}); '
            "say which holds the text, as in --column abstract=KEY"
        )
    return build_record(fields, with_labels, faults)


def _has_text(entry: dict[str, Any], places: Places) -> bool:
    read = {place for found in places.values() for place in found}
    return any(value and place not in read for place, value in enumerate(entry.values()))
