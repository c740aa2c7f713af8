"""Batches of records, their suggestions, and what a person decided about them.

Each method is one transaction, so any thread or process may call it.
"""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from citemesh.readers.items import MARKER_END, MARKER_START
from citemesh.runtime.errors import CitemeshError, InputError
from citemesh.store.review_file import transaction

type Entry = dict[str, Any]

# The lists in a line of `predict --format jsonl` whose entries can be decided on.
KINDS = ("headings", "publication_types", "concepts")

_PAGE = 500
_LARGEST = 2**63 - 1  # SQLite's integers end here.
_BATCHES = """
    select
        batches.*,
        count(*) as count_records,
        sum(is_indexed) as count_indexed,
        sum(is_done) as count_done
    from batches inner join records using (batch_id)
    where batch_id = ?1 or (?1 is null and source = 'review')
    group by batch_id order by batch_id desc
"""
_RECORDS = """
    select
        records.*,
        line,
        exists (select 1 from history where history.record_id = records.record_id) as can_undo
    from records inner join suggestions using (record_id)
    where batch_id = ? and position >= ? order by position limit ?
"""


class NotFoundError(InputError):
    """There is no such batch, record or heading."""


class ConflictError(CitemeshError):
    """The record has changed since the caller saw it. `record` is how it stands now."""

    def __init__(self, record: Entry) -> None:
        super().__init__("this record has been changed elsewhere; look at it, and decide again")
        self.record = record


class NewRecord(NamedTuple):
    record: Entry  # The fields of a `Record`.
    decisions: Sequence[Entry] = ()


@dataclass(frozen=True)
class ReviewStore:
    path: Path

    def add_batch(self, facts: Entry, records: Iterable[NewRecord], upload: bytes | None) -> int:
        """`facts` are columns of `batches`. What `learn` was given is done from the start."""
        is_done = facts["source"] == "learn"
        rows = [
            (id_of(entry, position), title_of(entry), json.dumps(decisions), json.dumps(entry))
            for position, (entry, decisions) in enumerate(records, 1)
        ]
        with transaction(self.path, writes=True) as connection:
            batch_id = connection.execute(
                "insert into batches (source, name, file_name, options, model_path, vocabulary) "
                "values (:source, :name, :file_name, :options, :model_path, :vocabulary)",
                {"file_name": None, "options": None} | facts,
            ).lastrowid
            if upload is not None:
                connection.execute("insert into uploads values (?, ?)", (batch_id, upload))
            for position, (*columns, text) in enumerate(rows, 1):
                record_id = connection.execute(
                    "insert into records (batch_id, position, is_done, id, title, decisions) "
                    "values (?, ?, ?, ?, ?, ?)",
                    (batch_id, position, is_done, *columns),
                ).lastrowid
                connection.execute("insert into texts values (?, ?)", (record_id, text))
        assert batch_id
        return batch_id

    def batches(self) -> list[Entry]:
        with transaction(self.path) as connection:
            return [*map(_shown_batch, connection.execute(_BATCHES, [None]))]

    def batch(self, batch_id: int) -> Entry:
        with transaction(self.path) as connection:
            _check_batch(connection, batch_id)
            return _shown_batch(connection.execute(_BATCHES, [batch_id]).fetchone())

    def delete_batch(self, batch_id: int) -> None:
        with transaction(self.path, writes=True) as connection:
            _check_batch(connection, batch_id)
            connection.execute("delete from batches where batch_id = ?", [batch_id])

    def upload(self, batch_id: int) -> tuple[bytes, Entry]:
        """The file as it was given, and the options that it was read with."""
        query = (
            "select content, options from uploads join batches using (batch_id) where batch_id = ?"
        )
        with transaction(self.path) as connection:
            _check_batch(connection, batch_id)
            if not (row := connection.execute(query, [batch_id]).fetchone()):
                raise InputError(f"batch {batch_id} was given to `learn`; query `reviews` for it")
            return row["content"], json.loads(row["options"])

    def waiting(self, batch_id: int, limit: int = _LARGEST) -> dict[int, Entry]:
        """By position, the first records that have no suggestions yet."""
        query = """
            select position, record from records inner join texts using (record_id)
            where batch_id = ? and not is_indexed order by position limit ?
        """
        with transaction(self.path) as connection:
            rows = connection.execute(query, (batch_id, limit)).fetchall()
        return {position: json.loads(text) for position, text in rows}

    def add_suggestions(self, batch_id: int, lines: dict[int, Entry]) -> None:
        """Those that another process has added meanwhile stand."""
        claim = """
            update records set is_indexed = true
            where batch_id = ? and position = ? and not is_indexed returning record_id, id
        """
        with transaction(self.path, writes=True) as connection:
            for position, line in lines.items():
                for record_id, id_ in connection.execute(claim, (batch_id, position)).fetchall():
                    text = json.dumps(line | {"id": id_})
                    connection.execute("insert into suggestions values (?, ?)", (record_id, text))

    def set_failure(self, batch_id: int, message: str | None) -> None:
        with transaction(self.path, writes=True) as connection:
            connection.execute(
                "update batches set failure = ? where batch_id = ?", (message, batch_id)
            )

    def listing(self, batch_id: int, start: int, limit: int | None) -> list[Entry]:
        query = """
            select position, id, title, is_done as done, version from records
            where batch_id = ? and is_indexed and position >= ? order by position limit ?
        """
        bounds = (max(0, min(n, _LARGEST)) for n in (start, _LARGEST if limit is None else limit))
        with transaction(self.path) as connection:
            _check_batch(connection, batch_id)
            rows = connection.execute(query, (batch_id, *bounds))
            return [dict(row) | {"done": bool(row["done"])} for row in rows]

    def record(self, batch_id: int, position: int) -> Entry:
        with transaction(self.path) as connection:
            return _shown(_row(connection, batch_id, position))

    def pages(self, batch_id: int, count: int) -> Iterator[list[Entry]]:
        """The first records. Nobody waits while the caller works on a page."""
        start = 1
        while True:
            with transaction(self.path) as connection:
                rows = connection.execute(
                    _RECORDS, (batch_id, start, min(_PAGE, count + 1 - start))
                ).fetchall()
            if not rows:
                return
            yield [*map(_shown, rows)]
            start = rows[-1]["position"] + 1

    def kinds(self, batch_id: int) -> list[str]:
        """Those of which the model suggests entries, or a person has added one."""
        query = """
            select key from json_each((
                select line from records inner join suggestions using (record_id)
                where batch_id = ?1
            ))
            union
            select value ->> 'kind' from records, json_each(decisions) where batch_id = ?1
        """
        with transaction(self.path) as connection:
            found = {name for (name,) in connection.execute(query, [batch_id])}
        return [kind for kind in KINDS if kind in found or kind == "headings"]

    def change(
        self,
        batch_id: int,
        position: int,
        version: int,
        decided: Callable[[Entry], list[Entry]],
        is_done: bool | None,
    ) -> Entry:
        """`decided` is given the record, and returns all its decisions. It must be quick."""
        with transaction(self.path, writes=True) as connection:
            row = _row(connection, batch_id, position, version)
            former = bool(row["is_done"]), row["decisions"]
            state = former[0] if is_done is None else is_done, json.dumps(decided(_shown(row)))
            if state != former:
                connection.execute(
                    "insert into history values (?, ?, ?, ?)", (row["record_id"], version, *former)
                )
                _update(connection, row["record_id"], *state)
            return _shown(_row(connection, batch_id, position))

    def undo(self, batch_id: int, position: int, version: int) -> Entry:
        take_last = """
            delete from history
            where record_id = ?1
                and version = (select max(version) from history where record_id = ?1)
            returning is_done, decisions
        """
        with transaction(self.path, writes=True) as connection:
            record_id = _row(connection, batch_id, position, version)["record_id"]
            if not (taken := connection.execute(take_last, [record_id]).fetchall()):
                raise InputError("there is nothing to undo in this record")
            _update(connection, record_id, *taken[0])
            return _shown(_row(connection, batch_id, position))


def _update(connection: sqlite3.Connection, record_id: int, is_done: bool, decisions: str) -> None:
    connection.execute(
        "update records set is_done = ?, decisions = ?, version = version + 1, "
        "changed_at = datetime('now', 'subsec') where record_id = ?",
        (is_done, decisions, record_id),
    )


def _check_batch(connection: sqlite3.Connection, batch_id: int) -> None:
    query = "select 1 from batches where batch_id = ?"
    if abs(batch_id) > _LARGEST or not connection.execute(query, [batch_id]).fetchone():
        raise NotFoundError(f"there is no batch {batch_id}; `citemesh export` lists them")


def _row(
    connection: sqlite3.Connection, batch_id: int, position: int, version: int | None = None
) -> sqlite3.Row:
    _check_batch(connection, batch_id)
    start = max(0, min(position, _LARGEST))
    row: sqlite3.Row | None = connection.execute(_RECORDS, (batch_id, start, 1)).fetchone()
    if not row or row["position"] != position:
        raise NotFoundError(f"batch {batch_id} has no indexed record {position}")
    if version is not None and version != row["version"]:
        raise ConflictError(_shown(row))
    return row


def id_of(record: Entry, position: int) -> str:
    return str(record["own_id"] or record["pmid"] or record["pmcid"] or record["doi"] or position)


def title_of(record: Entry) -> str | None:
    titles = (s["paragraphs"][0] for s in record["sections"] if s["part"] == "title")
    return _plain(next(titles, ""))


def abstract_of(record: Entry) -> str | None:
    parts = (s["paragraphs"] for s in record["sections"] if s["part"] == "abstract")
    return _plain("\n\n".join(chain.from_iterable(parts)))


def _plain(text: str) -> str | None:
    return text.replace(MARKER_START, "").replace(MARKER_END, "") or None


def _shown_batch(row: sqlite3.Row) -> Entry:
    is_ready = row["source"] == "learn" or row["count_indexed"] == row["count_records"]
    return {
        "id": row["batch_id"],
        **{key: row[key] for key in ("name", "file_name", "model_path", "vocabulary")},
        "model": Path(row["model_path"]).name,
        "created_at": row["created_at"].replace(" ", "T") + "Z",
        "state": "ready" if is_ready else "failed" if row["failure"] else "indexing",
        "message": None if is_ready else row["failure"],
        **{key: row[key] for key in ("count_records", "count_indexed", "count_done")},
    }


def with_decisions(record: Entry, decisions: Iterable[Entry]) -> Entry:
    """Lay the decisions over a model's line, in place."""
    entries = {}
    for kind in KINDS:
        for entry in record.get(kind, ()):
            entry |= {"status": "suggested", "added": False}
            entries[entry["ui"]] = entry
    for decision in decisions:
        kind = decision.pop("kind")
        if decision["ui"] in entries:
            entries[decision["ui"]] |= decision
        else:
            added = {"score": None, "reason": None, "evidence": None, "added": True}
            record.setdefault(kind, []).append(decision | added)
    for heading in record["headings"]:
        heading.setdefault("major", None)
        heading.setdefault("qualifiers", [])
    return record


def _shown(row: sqlite3.Row) -> Entry:
    return with_decisions(json.loads(row["line"]), json.loads(row["decisions"])) | {
        "position": row["position"],
        "done": bool(row["is_done"]),
        "version": row["version"],
        "can_undo": bool(row["can_undo"]),
    }
