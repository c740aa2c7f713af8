"""One frame to standard output or a file, in any of the formats of `citemesh sql`."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

from citemesh.runtime.errors import InputError
from citemesh.runtime.files import replacing
from citemesh.writers.destination import format_for, text_output
from citemesh.writers.plain_text import print_table

if TYPE_CHECKING:  # `--help` reads the names of the formats, and must start quickly.
    import polars as pl

FrameFormat = Literal["table", "csv", "tsv", "jsonl", "parquet", "xlsx"]


def frame_format(given: str | None, output: Path | None, formats: object = FrameFormat) -> str:
    """The format that was asked for or, of `formats`, the one that the file's name implies."""
    name = given or format_for(output, {f".{name}": name for name in get_args(formats)[1:]})
    if name in ("parquet", "xlsx") and not output:
        raise InputError(f"{name} is not text; name a file with --output")
    return name


def write_frame(frame: pl.DataFrame, format_name: str, output: Path | None) -> None:
    from citemesh.writers.tables import write_csv, write_json_lines

    if output and format_name == "xlsx":
        from citemesh.writers.sheets import add_sheet, new_workbook

        with new_workbook(output) as book:
            add_sheet(book, "Results", frame)
    elif output and format_name == "parquet":
        with replacing(output) as draft:
            frame.write_parquet(draft)
    else:
        with text_output(output) as stream:
            match format_name:
                case "csv" | "tsv":
                    write_csv(frame, stream, separator="," if format_name == "csv" else "\t")
                case "jsonl":
                    write_json_lines(frame.iter_rows(named=True), stream)
                case _:
                    print_table(frame.columns, frame.iter_rows(), stream)
