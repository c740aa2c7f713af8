"""Dublin Core, as the CSV that DSpace's batch metadata editing imports."""

import csv
import re
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from citemesh.model.predictions import Predictions
from citemesh.readers.format import Chunk, Format
from citemesh.readers.formats import dspace_csv
from citemesh.runtime.errors import InputError
from citemesh.writers.formats import Inputs
from citemesh.writers.originals import author_names, with_originals

Document = dict[str, Any]

_SEPARATOR = "||"
_NEW_ITEM = "+"


def write_dspace(batches: Iterable[Predictions], stream: TextIO, inputs: Inputs) -> None:
    """DSpace's own export comes back whole. Any other record becomes a new item."""
    assert inputs.vocabulary
    field = "dc.subject.mesh" if inputs.vocabulary().name == "MeSH" else "dc.subject"
    pairs = [*with_originals(batches, inputs, _originals)]
    if any(original is None for _, original in pairs):
        inputs.notify(
            "DSpace will import these as new items once you fill in the column `collection`; "
            "to add headings to items that it has, index its own metadata export"
        )
    if any(original for _, original in pairs) and (inputs.paths[1:] or inputs.paths[0].is_dir()):
        raise InputError(
            "DSpace erases a field whose cell is empty, so its exports cannot be joined; "
            "index one file at a time"
        )
    rows = [_new_item(document) if original is None else original for document, original in pairs]
    header = [*dict.fromkeys(["id", *(name for row in rows for name in row)])]
    # An import replaces all the values of a column, so those that an item has must stay in it.
    columns = [name for name in header if name.lower().partition("[")[0] == field] or [field]
    target = next((name for name in columns if "[en" in name), columns[0])
    writer = csv.DictWriter(stream, [*dict.fromkeys([*header, target])])
    writer.writerow({name: _as_text(name) for name in writer.fieldnames})
    for row, (document, _) in zip(rows, pairs, strict=True):
        values = (value for name in columns for value in row.get(name, "").split(_SEPARATOR))
        present = {value.partition("::")[0].strip().lower() for value in values}
        added = _joined(name for name in _subjects(document) if name.lower() not in present)
        row[target] = _SEPARATOR.join(filter(None, [row.get(target), added]))
        writer.writerow({name: _as_text(cell) for name, cell in row.items()})


def _originals(format_: Format, chunk: Chunk) -> Iterable[dict[str, str]] | None:
    return map(dict, chunk.content) if format_ is dspace_csv.FORMAT else None


def _subjects(document: Document) -> Iterator[str]:
    for kind in ("headings", "concepts", "publication_types"):
        for entry in document.get(kind, ()):
            pairs = [f"{entry['name']}/{q['name']}" for q in entry.get("qualifiers") or ()]
            yield from pairs or [entry["name"]]


def _new_item(document: Document) -> dict[str, str]:
    pmid = document["pmid"] and f"PMID:{document['pmid']}"
    has_own_id = document["id"] not in (str(document["pmid"]), document["doi"])
    values = {
        "id": [_NEW_ITEM],
        "collection": [],
        "dc.title": [document["title"]],
        "dc.contributor.author": author_names(document),
        "dc.date.issued": [document["year"]],
        "dc.description.abstract": [document["abstract"]],
        "dc.relation.ispartof": [document["journal"]],
        "dc.identifier.uri": [document["doi"] and f"https://doi.org/{document['doi']}"],
        "dc.identifier.other": [has_own_id and document["id"], pmid],
    }
    return {name: _joined(found) for name, found in values.items()}


def _joined(values: Iterable[Any]) -> str:
    """DSpace has no way to escape its separator."""
    return _SEPARATOR.join(re.sub(r"\|(?=\||$)", "| ", str(value)) for value in values if value)


def _as_text(cell: str) -> str:
    """A space keeps a spreadsheet from running it. DSpace trims that, and would keep a quote."""
    return f" {cell}" if cell != _NEW_ITEM and cell.startswith(tuple("=+-@\t\r")) else cell
