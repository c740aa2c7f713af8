"""Filling a batch: from a file and a model's suggestions, or from documents given to `learn`."""

import dataclasses
import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from citemesh.model.base import Model
from citemesh.model.choices import Policy
from citemesh.readers.batches import to_batch
from citemesh.readers.fields import record_from_text
from citemesh.readers.format import ReadOptions
from citemesh.readers.items import Record, Section
from citemesh.readers.plain import from_plain
from citemesh.readers.sources import find_sources
from citemesh.readers.units import read_units
from citemesh.readers.whole.stand_in import STAND_IN
from citemesh.runtime.errors import CitemeshError, InputError
from citemesh.runtime.progress import Progress, silent
from citemesh.store.reviews import (
    KINDS,
    Entry,
    NewRecord,
    ReviewStore,
    abstract_of,
    id_of,
    title_of,
    with_decisions,
)
from citemesh.vocabulary.search import Thesaurus
from citemesh.workflows.corrections import read_corrections, suggestions_table
from citemesh.workflows.decisions import new_decision
from citemesh.workflows.predict import predict_records, record_tables

MAX_RECORDS = 50_000
MAX_BYTES = 500_000_000
FIELDS = ("pmcid", "abstract", "year", "journal", "authors")  # What the writers ask for.
_FIRST_CHUNK, _CHUNK = 10, 200  # Work can start while the rest is indexed.


def add_file(
    store: ReviewStore,
    facts: Entry,
    path: Path,
    options: ReadOptions,
    vocabulary: Callable[[], Thesaurus],
) -> int:
    """The corrections in a workbook become decisions."""
    if not path.is_file():
        raise InputError(f"{path} is no file; give one file, or pack a folder as .zip")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"a batch holds up to {MAX_BYTES // 10**6} MB; split {path.name}")
    try:
        records = [*map(NewRecord, read_records(path, options))]
        if table := suggestions_table(path, options):
            rows = read_corrections(path, table, vocabulary()).rows
            records = [
                new._replace(decisions=row.decisions) if row.is_corrected else new
                for new, row in zip(records, rows, strict=True)
            ]
    except InputError as error:  # An upload's folder means nothing to its sender.
        raise InputError(str(error).replace(str(path.resolve()), path.name)) from None
    chosen = json.dumps({"sheet": options.sheet, "columns": dict(options.columns)})
    facts |= {"source": "review", "file_name": path.name, "options": chosen}
    return store.add_batch(facts, records, path.read_bytes())


def read_records(path: Path, options: ReadOptions) -> list[Entry]:
    """As `predict` reads them: each in its place, and without labels."""
    options = dataclasses.replace(options, with_labels=False)
    records: list[Entry] = []
    for table in record_tables(read_units(find_sources([path]), options, silent)):
        if len(records) + len(table) > MAX_RECORDS:
            raise InputError(f"a batch holds up to {MAX_RECORDS:,} records; split {path.name}")
        records += table.drop_columns("file_no").to_pylist()
    if not records:
        raise InputError(f"{path.name} holds no articles; give a file with titles or abstracts")
    return records


def index_batch(
    store: ReviewStore, batch_id: int, model: Model, policy: Policy, progress: Progress
) -> None:
    """Suggest headings for the records that have none yet."""
    count_records, size = store.batch(batch_id)["count_records"], _FIRST_CHUNK
    store.set_failure(batch_id, None)
    try:
        while waiting := store.waiting(batch_id, size):
            records = [from_plain(Record, record) for record in waiting.values()]
            batches = predict_records(model, records, policy)
            lines = [line for batch in batches for line in batch.records(*FIELDS)]
            for line, record in zip(lines, records, strict=True):
                line.setdefault("paragraphs", _paragraphs(record.sections))
                _give_ids(line)
            store.add_suggestions(batch_id, dict(zip(waiting, lines, strict=True)))
            progress("Suggesting headings", max(waiting) / count_records)
            size = _CHUNK
    except CitemeshError as error:
        store.set_failure(batch_id, str(error))
        raise


def _give_ids(line: Entry) -> None:
    """A decision needs one, and a type or qualifier that no MeSH file has named has none."""
    for entry in (entry for kind in KINDS for entry in line.get(kind, ())):
        for part in (entry, *entry.get("qualifiers", ())):
            part["ui"] = part["ui"] or part["name"]


def _paragraphs(sections: Iterable[Section]) -> list[Entry]:
    """The text to show, where the model gives no evidence."""
    texts = ((s.part, text) for s in sections if s.part != "body" for text in s.paragraphs)
    return [{"paragraph": n, "part": part, "text": text} for n, (part, text) in enumerate(texts, 1)]


def bare_line(record: Entry, position: int) -> Entry:
    """As `predict` would write it, had it suggested nothing."""
    has_stand_in = any(section["category"] == STAND_IN for section in record["sections"])
    return record | {
        "id": id_of(record, position),
        "title": title_of(record),
        "abstract": None if has_stand_in else abstract_of(record),
        "paragraphs": _paragraphs(from_plain(Record, record).sections),
        "warning": None,
        **{kind: [] for kind in KINDS},  # The record's own are labels, in another shape.
    }


def corrected_workbook(
    path: Path, options: ReadOptions, thesaurus: Thesaurus
) -> tuple[list[Entry], str]:
    """Its records as those of a finished batch, and a note of what was read."""
    records = read_records(path, options)
    if not (table := suggestions_table(path, options)):
        raise InputError(
            f"{path.name} has no column 'Suggested headings'; give a workbook that `predict` wrote"
        )
    corrections, reviews = read_corrections(path, table, thesaurus), []
    for position, (record, row) in enumerate(zip(records, corrections.rows, strict=True), 1):
        reviews.append(with_decisions(bare_line(record, position), row.decisions))
    return reviews, (
        f"read the column {corrections.column!r}; rows that differ from the suggestions: "
        f"{len(corrections.corrected_cells):,} of {len(reviews):,}"
    )


def add_learned(
    store: ReviewStore, facts: Entry, documents: Iterable[Mapping[str, Any]], thesaurus: Thesaurus
) -> int:
    """Returns how many documents had both text and a subject that the vocabulary knows."""
    records, decisions = [], []
    for document in documents:
        text, subjects = document.get("text"), document.get("subjects")
        if not isinstance(text, str) or not isinstance(subjects, list | tuple):
            raise InputError('each document to learn from needs "text", and a list "subjects"')
        record = record_from_text(text)
        ids = dict.fromkeys(filter(None, (thesaurus.id_of(str(given)) for given in subjects)))
        if ids and record.sections:
            own_id = document.get("id")
            records.append(record._replace(own_id=str(own_id) if own_id else None))
            decisions.append([new_decision(thesaurus, ui) for ui in ids])
    if records:
        plain = to_batch((0, record) for record in records)["record"].drop_columns("file_no")
        facts |= {"source": "learn", "name": "learn"}
        store.add_batch(facts, map(NewRecord, plain.to_pylist(), decisions, strict=True), None)
    return len(records)
