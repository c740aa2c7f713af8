"""The formats that suggestions are written in. Each writer is imported only when it is used."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Literal, NamedTuple

from citemesh.readers.format import ReadOptions
from citemesh.runtime.errors import InputError
from citemesh.runtime.files import replacing
from citemesh.writers.destination import text_output

if TYPE_CHECKING:
    from citemesh.model.predictions import Predictions
    from citemesh.vocabulary.search import Thesaurus

FormatName = Literal[
    "table", "csv", "tsv", "jsonl", "html", "xlsx", "parquet", "ris", "medline", "bioasq",
    "marc", "marcxml", "dspace",
]  # fmt: skip

SUFFIXES = {
    **{f".{name}": name for name in ("csv", "tsv", "jsonl", "html", "xlsx", "parquet", "ris")},
    **{".htm": "html", ".nbib": "medline", ".medline": "medline"},
    **{".mrc": "marc", ".marc": "marc", ".marcxml": "marcxml", ".xml": "marcxml"},
}


class Inputs(NamedTuple):
    """The files that were indexed, for the writers that hand them back with headings added."""

    paths: Sequence[Path] = ()
    options: ReadOptions = ReadOptions()
    notify: Callable[[str], None] = lambda _: None  # Told what could not be handed back.
    vocabulary: Callable[[], Thesaurus] | None = None  # The catalogue formats need it.


class ExportFormat(NamedTuple):
    label: str
    suffix: str
    media_type: str


_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
# Those that a page offers to download.
EXPORT_FORMATS = {
    "marc": ExportFormat("MARC 21", ".mrc", "application/marc"),
    "marcxml": ExportFormat("MARCXML", ".xml", "application/marcxml+xml"),
    "dspace": ExportFormat("Dublin Core for DSpace", ".dspace.csv", "text/csv"),
    "xlsx": ExportFormat("Excel workbook", ".xlsx", _XLSX),
    "csv": ExportFormat("CSV", ".csv", "text/csv"),
    "ris": ExportFormat("RIS", ".ris", "application/x-research-info-systems"),
    "medline": ExportFormat("MEDLINE text", ".nbib", "text/plain"),
    "jsonl": ExportFormat("JSON Lines", ".jsonl", "application/jsonl"),
    "parquet": ExportFormat("Parquet", ".parquet", "application/vnd.apache.parquet"),
    "html": ExportFormat("Page with the evidence", ".html", "text/html"),
}


_TEXT_WRITERS = {
    "table": "predictions:write_table",
    "csv": "predictions:write_comma_separated",
    "tsv": "predictions:write_tab_separated",
    "jsonl": "predictions:write_lines",
    "bioasq": "predictions:write_bioasq",
    "html": "evidence_page:write_page",
    "ris": "references:write_ris",
    "medline": "references:write_medline",
    "marcxml": "marc:write_marcxml",
    "dspace": "dspace:write_dspace",
}
_FILE_WRITERS = {
    "xlsx": "workbook:write_workbook",
    "parquet": "predictions:write_parquet",
    "marc": "marc:write_marc",
}
REBUILDING = {
    "ris",
    "medline",
    "marc",
    "marcxml",
    "dspace",
}  # They need authors, and give no reasons.
_HANDING_BACK = {"xlsx", *REBUILDING}


def write_predictions(
    batches: Iterable[Predictions],
    format_name: str,
    output: Path | None = None,
    inputs: Inputs | None = None,
) -> None:
    """To standard output, or to a file that appears whole or not at all."""
    writers = _TEXT_WRITERS | _FILE_WRITERS
    if format_name not in writers:
        raise InputError(f"there is no format {format_name!r}; use {', '.join(writers)}")
    write = resolve_name(f"citemesh.writers.{writers[format_name]}")
    given = [inputs or Inputs()] * (format_name in _HANDING_BACK)
    if format_name in _TEXT_WRITERS:
        with text_output(output) as stream:
            write(batches, stream, *given)
    elif output:
        with replacing(output) as draft:
            write(batches, draft, *given)
    else:
        raise InputError(f"{format_name} is not text; name a file with --output")
