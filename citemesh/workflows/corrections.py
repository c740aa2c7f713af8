"""The headings in a workbook that `predict` wrote, as a person has since corrected them."""

import difflib
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from xlsxwriter.utility import xl_rowcol_to_cell

from citemesh.readers.columns import SUGGESTIONS_COLUMN, is_empty, plain_name
from citemesh.readers.fields import cell_text
from citemesh.readers.format import ReadOptions
from citemesh.readers.grids import is_workbook, workbook_sheets
from citemesh.readers.items import tidy
from citemesh.readers.sources import content_head, decompressed, explained_damage
from citemesh.readers.table_files import read_table
from citemesh.readers.tables import Table
from citemesh.runtime.errors import InputError
from citemesh.store.reviews import Entry
from citemesh.vocabulary.search import Thesaurus
from citemesh.vocabulary.uris import concept_uri
from citemesh.workflows.decisions import new_decision, qualifiers_named

# Each time that a workbook is indexed again, its new columns end in one more "(new)".
_HEADINGS = re.compile(rf"{SUGGESTIONS_COLUMN}s((?:new)*)")
_LISTS = {"publication_types": "publication type", "concepts": "concept"}
_REASONS_COLUMNS = ("row", "title", "heading", "meshid")
_SEPARATORS = re.compile(r"[;；|\n]")  # noqa: RUF001


class Row(NamedTuple):
    cell: str
    decisions: list[Entry]  # What the cell names is accepted, and what it has lost is rejected.
    is_corrected: bool


class Corrections(NamedTuple):
    column: str
    rows: list[Row]  # One for each record of the file.

    @property
    def corrected_cells(self) -> list[str]:
        return [row.cell for row in self.rows if row.is_corrected]


def suggestions_table(path: Path, options: ReadOptions) -> Table | None:
    """The file's table, if it has suggested headings. It may have been saved as CSV."""
    if not path.is_file():
        return None
    with explained_damage(), path.open("rb") as raw:
        head = content_head(raw)
    if not (is_workbook(head, path.suffix.lower()) or b"suggested head" in head.lower()):
        return None
    table = read_table(path, options)
    return table if table and any(map(_HEADINGS.fullmatch, map(plain_name, table.header))) else None


def read_corrections(path: Path, table: Table, thesaurus: Thesaurus) -> Corrections:
    """Of several columns of suggestions, the one that was corrected, or else the latest."""
    reader = _Reader(table, thesaurus, _read_reasons(path) if table.sheet else _Reasons())
    rows = list(table.rows)
    columns = [
        Corrections(name, [reader.row(number, cells, found[1]) for number, cells in rows])
        for name in table.header
        if (found := _HEADINGS.fullmatch(plain_name(name)))
    ]
    corrected = [column for column in columns if column.corrected_cells]
    if len(corrected) > 1:
        first, second = (f"{c.column!r} (cell {c.corrected_cells[0]})" for c in corrected[:2])
        raise InputError(f"both {first} and {second} were corrected; rename the one to leave out")
    return (corrected or columns)[-1]


@dataclass
class _Reasons:
    """What was suggested, by the names on the sheet of reasons: "*Lung", "Lung/surgery"."""

    ids: dict[str, str] = field(default_factory=dict)
    by_title: dict[str, list[set[str]]] = field(default_factory=dict)  # Rows may have been sorted.


def _read_reasons(path: Path) -> _Reasons:
    reasons, groups = _Reasons(), defaultdict(set)
    with path.open("rb") as raw:
        for sheet, rows in workbook_sheets(decompressed(raw)[1], None):
            header = [*map(plain_name, next(rows, (0, ()))[1])]
            if not {*_REASONS_COLUMNS} <= {*header}:
                continue
            for _, cells in rows:
                number, title, name, ui = (
                    tidy(cell_text(cells[header.index(column)])) for column in _REASONS_COLUMNS
                )
                reasons.ids[name.lower()] = ui
                groups[title, sheet, number].add(name.lower())
    for (title, *_), names in groups.items():
        reasons.by_title.setdefault(title, []).append(names)
    return reasons


class _Reader:
    def __init__(self, table: Table, thesaurus: Thesaurus, reasons: _Reasons) -> None:
        self._table, self._thesaurus, self._reasons = table, thesaurus, reasons
        self._places = {plain_name(name): place for place, name in enumerate(table.header)}
        self._named = cache(thesaurus.named)

    def row(self, number: int, cells: Sequence[Any], ending: str) -> Row:
        """`ending` is that of the names of one round's columns."""
        ids_place = self._places.get(f"{SUGGESTIONS_COLUMN}ids{ending}")
        suggested = [] if ids_place is None else _entries(cells[ids_place])
        decisions: dict[str, Entry] = {}
        names: set[str] = set()
        for kind, called in {"headings": "heading", **_LISTS}.items():
            place = self._places.get(plain_name(f"suggested {called}s {ending}"))
            for entry in () if place is None else _entries(cells[place]):
                try:
                    if kind == "headings":
                        names |= self._add_heading(entry, suggested, decisions)
                    else:
                        names.add(name := f"{entry} [{called}]".lower())
                        listed = self._listed(entry, kind, self._reasons.ids.get(name))
                        decisions[listed["ui"]] = listed
                except InputError as error:
                    cell, sheet = xl_rowcol_to_cell(number - 1, place), self._table.sheet
                    where = f"cell {cell} of the sheet {sheet!r}" if sheet else f"cell {cell}"
                    raise InputError(f"{where}: {error}") from None
        titles = (tidy(cell_text(cells[place])) for place in self._table.places.get("title", ()))
        is_corrected = names not in self._reasons.by_title.get(next(titles, ""), [names])
        kept = {
            ui for ui, made in decisions.items() if made["kind"] == "headings" or ui in suggested
        }
        is_corrected = (is_corrected and bool(names or suggested)) or kept != {*suggested}
        for ui in filter(None, map(self._thesaurus.id_of, suggested)):
            decisions.setdefault(ui, new_decision(self._thesaurus, ui) | {"status": "rejected"})
        cell = xl_rowcol_to_cell(number - 1, self._places[f"{SUGGESTIONS_COLUMN}s{ending}"])
        return Row(cell, [*decisions.values()], is_corrected)

    def _add_heading(
        self, entry: str, suggested: Sequence[str], decisions: dict[str, Entry]
    ) -> set[str]:
        """Returns the names that the sheet of reasons would have for it."""
        parts = entry.split("/")
        # A name may hold a slash itself.
        starts = ("/".join(parts[:end]).strip("* ") for end in range(len(parts), 0, -1))
        name = next(filter(self._named, starts), entry)
        # Two suggested concepts may share a name. They stand in the order of their ids.
        own = [ui for ui in suggested if ui in self._named(name)]
        uis = ([ui for ui in own if ui not in decisions] or own)[:1] or self._named(name)
        if len(uis) != 1:
            raise InputError(_fault(entry, uis, self._thesaurus))
        decision = decisions.setdefault(uis[0], new_decision(self._thesaurus, uis[0]))
        if is_major := entry.count("*") > name.count("*"):
            decision["major"] = True
        given = [q for part in parts[name.count("/") + 1 :] if (q := part.strip("* ."))]
        pairs = {f"{name}/{qualifier}".lower(): qualifier for qualifier in given}
        # A heading may be written once for each of its qualifiers. The model's own are allowed.
        former = decision.get("qualifiers", [])
        allowed = former + [
            {"ui": self._reasons.ids[pair] or qualifier, "name": qualifier.lower()}
            for pair, qualifier in pairs.items()
            if pair in self._reasons.ids
        ]
        decision["qualifiers"] = qualifiers_named(
            [*(q["ui"] for q in former), *given],
            decision | {"qualifiers": allowed},
            self._thesaurus,
        )
        return {name.lower(), *pairs, *[f"*{name.lower()}"] * is_major}

    def _listed(self, name: str, kind: str, suggested_id: str | None) -> Entry:
        """A publication type or a supplementary concept."""
        if len(uis := self._named(name)) == 1 and not suggested_id:
            return new_decision(self._thesaurus, uis[0])
        if suggested_id is None:
            raise InputError(_fault(name, uis, self._thesaurus))
        ui = suggested_id or name
        return {"kind": kind, "ui": ui, "name": name, "uri": concept_uri(ui), "status": "accepted"}


def _entries(cell: object) -> list[str]:
    return [text for text in map(tidy, _SEPARATORS.split(cell_text(cell))) if not is_empty(text)]


def _fault(entry: str, uis: Sequence[str], thesaurus: Thesaurus) -> str:
    if uis:
        choices = " or ".join(f"{ui} ({thesaurus.brief(ui)['name']})" for ui in uis[:5])
        return f"{entry[:80]!r} names several headings; write {choices}"
    known = {name.lower(): name for name in thesaurus.concepts["name"]}
    close = difflib.get_close_matches(entry[:80].strip("* ").lower(), known, 1, 0.8)
    cure = f"write {known[close[0]]!r} if you mean that" if close else "put ; between headings"
    return f"{thesaurus.name} has no heading {entry[:80]!r}; check its spelling, and {cure}"


def check_nothing_is_lost(
    paths: Sequence[Path], options: ReadOptions, vocabulary: Callable[[], Thesaurus]
) -> Iterator[str]:
    """For a prediction whose output lacks the input's columns. Yields notes for the user."""
    given = (path.expanduser() for path in paths)
    for path in (f for p in given for f in (sorted(p.rglob("*.xlsx")) if p.is_dir() else [p])):
        if not (table := suggestions_table(path, options)):
            continue
        try:
            cells = read_corrections(path, table, vocabulary()).corrected_cells
            changed = f"cell {cells[0]}" if cells else None
        except InputError as error:
            changed = str(error).partition(";")[0]
        if changed:
            raise InputError(
                f"{path.name} has corrected headings ({changed}), which new suggestions would "
                "replace; write them with `citemesh export`, or index this file alone into an "
                ".xlsx, which keeps both"
            )
        yield f"{path.name} was indexed anew; for the headings that it holds, use `citemesh export`"
