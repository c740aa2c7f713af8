"""CSV, TSV and their like, with a header row that names the columns."""

from citemesh.readers import tables
from citemesh.readers.format import Context, Format
from citemesh.readers.text import head_text


def recognises(head: bytes, context: Context) -> bool:
    text = head_text(head)
    first_line = text.partition("\n")[0]
    if "\0" in first_line or first_line.startswith(("<", "%PDF", "\ufffd")):
        return False
    if context.suffix in (".csv", ".tsv", ".tab"):
        return True
    chosen = context.options.columns
    rows = [cells for _, cells in tables.sample_rows(head, tables.best_delimiter(head, chosen))]
    count_fields = max((tables.header_fit(cells, chosen)[0] for cells in rows), default=0)
    # Prose has commas too, but not the same number on every line.
    widths = {len(cells) for cells in rows}
    is_grid = len(widths) == 1 and widths != {1} and len(rows) >= (2 if count_fields else 4)
    return count_fields >= 2 or is_grid


FORMAT = Format("CSV or TSV", recognises, tables.parse, tables.split, looseness=8)
