"""A table file with all its columns, for those who need more of it than its records."""

from pathlib import Path

from citemesh.readers import tables
from citemesh.readers.format import Context, ReadOptions
from citemesh.readers.formats import detect_format
from citemesh.readers.sources import decompressed, explained_damage
from citemesh.runtime.errors import InputError
from citemesh.runtime.locations import StrPath


def read_table(path: StrPath, options: ReadOptions) -> tables.Table | None:
    """A table file's header and rows, with the cells as they stand. None for any other file."""
    path = Path(path).expanduser()
    if not path.is_file():
        return None
    context = Context(path.name, options)
    try:
        with explained_damage(), path.open("rb") as raw:
            head, stream = decompressed(raw)
            try:
                if detect_format(head, context).split is not tables.split:
                    return None
            except InputError:  # An archive, or a file whose fault the reader will report.
                return None
            table = tables.open_table(stream, context)
            return table._replace(rows=iter(list(table.rows)))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
