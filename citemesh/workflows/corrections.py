"""The headings in a workbook that `predict` wrote, as a person has since corrected them."""

import difflib
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from xlsxwriter.utility import xl_rowcol_to_cell

from citemesh.readers.columns import SUGGESTIONS_COLUMN, is_empty, plain_name
from citemesh.readers.fields import cell_text
from citemesh.readers.format import ReadOptions
from citemesh.readers.grids import is_workbook
from citemesh.readers.items import tidy
from citemesh.readers.sources import content_head, explained_damage
from citemesh.readers.table_files import read_table
from citemesh.readers.tables import Table
from citemesh.runtime.errors import InputError
from citemesh.store.reviews import Entry
from citemesh.vocabulary.search import Thesaurus
from citemesh.workflows.decisions import new_decision, qualifiers_named

# Each time that a workbook is indexed again, its new columns end in one more "(new)".
_HEADINGS = re.compile(rf"{SUGGESTIONS_COLUMN}s((?:new)*)")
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


def read_corrections(table: Table, thesaurus: Thesaurus) -> Corrections:
    """Of several columns of suggestions, the one that was corrected, or else the latest."""
    rows, names = list(table.rows), [*map(plain_name, table.header)]
    named = cache(thesaurus.named)
    columns = []
    for place, found in enumerate(map(_HEADINGS.fullmatch, names)):
        if not found:
            continue
        ids_name = f"{SUGGESTIONS_COLUMN}ids{found[1]}"
        column = Corrections(table.header[place], [])
        for number, cells in rows:
            cell = xl_rowcol_to_cell(number - 1, place)
            ids = _entries(cells[names.index(ids_name)]) if ids_name in names else []
            try:
                column.rows.append(_row(cell, _entries(cells[place]), ids, thesaurus, named))
            except InputError as error:
                sheet = f" of the sheet {table.sheet!r}" if table.sheet else ""
                raise InputError(f"cell {cell}{sheet}: {error}") from None
        columns.append(column)
    corrected = [column for column in columns if column.corrected_cells]
    if len(corrected) > 1:
        first, second = (f"{c.column!r} (cell {c.corrected_cells[0]})" for c in corrected[:2])
        raise InputError(f"both {first} and {second} were corrected; rename the one to leave out")
    return (corrected or columns)[-1]


def _entries(cell: object) -> list[str]:
    return [text for text in map(tidy, _SEPARATORS.split(cell_text(cell))) if not is_empty(text)]


def _row(
    cell: str,
    entries: Sequence[str],
    suggested: Sequence[str],
    thesaurus: Thesaurus,
    named: Callable[[str], list[str]],
) -> Row:
    decisions: dict[str, Entry] = {}
    for entry in entries:
        uis, qualifiers = next(_readings(entry, named), ([], []))
        uis = [ui for ui in uis if ui in suggested] or uis
        if len(uis) != 1:
            raise InputError(_fault(entry, uis, thesaurus))
        decision = decisions.setdefault(uis[0], new_decision(thesaurus, uis[0]))
        if "*" in entry and "*" not in decision["name"]:
            decision["major"] = True
        # A heading may be written once for each of its qualifiers.
        former = [qualifier["ui"] for qualifier in decision.get("qualifiers", ())]
        decision["qualifiers"] = qualifiers_named([*former, *qualifiers], decision, thesaurus)
    is_corrected = decisions.keys() != {*suggested}
    for ui in filter(None, map(thesaurus.id_of, suggested)):
        decisions.setdefault(ui, new_decision(thesaurus, ui) | {"status": "rejected"})
    return Row(cell, [*decisions.values()], is_corrected)


def _readings(
    entry: str, named: Callable[[str], list[str]]
) -> Iterator[tuple[list[str], list[str]]]:
    """The ids that its start names, and the qualifiers after. A name may hold a slash itself."""
    parts = entry.split("/")
    for end in range(len(parts), 0, -1):
        if uis := named("/".join(parts[:end]).strip("* ")):
            yield uis, [name for part in parts[end:] if (name := part.strip("* ."))]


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
            cells = read_corrections(table, vocabulary()).corrected_cells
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
