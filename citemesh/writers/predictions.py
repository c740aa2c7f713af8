"""Suggested headings for the terminal and for other programs."""

import json
import shutil
import textwrap
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, TextIO

import polars as pl

from citemesh.model.predictions import WARNINGS, Predictions
from citemesh.runtime.errors import InputError
from citemesh.writers.medline_style import LISTS, heading_text
from citemesh.writers.plain_text import printable
from citemesh.writers.tables import write_csv, write_json_lines

_LABEL_WIDTH = 18


def write_table(batches: Iterable[Predictions], stream: TextIO) -> None:
    for record in (record for batch in batches for record in batch.records()):
        lines = [f"{record['id']}  {record['title'] or ''}".rstrip()]
        if record["warning"]:
            lines.append(f"  ! {WARNINGS[record['warning']]}")
        for heading in record["headings"]:
            lines.append(f"  {heading['score']:.2f}  {heading['ui']:<10}  {heading_text(heading)}")
            if "evidence" in heading:
                lines += _wrapped(_evidence_lines(heading))
        if not record["headings"] and not record["warning"]:
            lines.append("  no heading reaches the cut-off")
        for kind, called in LISTS.items():
            for entry in record.get(kind, ()):
                name = f"{entry['name']} [{called}]"
                lines.append(f"  {entry['score']:.2f}  {entry['ui'] or '':<10}  {name}")
                if "reason" in entry:
                    lines += _wrapped([("reason", entry["reason"])])
        print(*map(printable, lines), sep="\n", end="\n\n", file=stream)


def _evidence_lines(heading: dict[str, Any]) -> Iterator[tuple[str, str]]:
    evidence = heading["evidence"]
    if statement := evidence["statement"]:
        yield "stated", statement
    places: dict[str, list[str]] = {}
    for match in evidence["matches"]:
        places.setdefault(match["part"], []).append(match["text"])
    for part, texts in places.items():
        counts = {text: texts.count(text) for text in texts}
        said = (f"“{text}”" + f" {count} times" * (count > 1) for text, count in counts.items())
        yield part, ", ".join(said)
    if words := evidence["scattered_words"]:
        yield "words", ", ".join(f"“{word['text']}”" for word in words)
    if terms := evidence["terms"]:
        yield "terms", ", ".join(f"{term['text']} {term['weight']:+.2f}" for term in terms)
    if count := evidence["count_similar_carrying"]:
        nearest = _paper(evidence["similar_articles"][0])
        yield "similar", f"{count} of {evidence['count_similar']} carry it; nearest: {nearest}"
    if count := evidence["count_cited_carrying"]:
        yield "cited", f"{count} carry it; first: {_paper(evidence['cited_papers'][0])}"
    for passage in evidence["citing_passages"][:1]:
        yield "citing", f"“{passage['text']}” in {_paper(passage)}"
    if not any(value for name, value in evidence.items() if name != "count_similar"):
        yield "reason", heading["reason"]
    if heading.get("major_reason"):
        yield "major", f"{heading['major_score']:.2f}. {heading['major_reason']}"
    for entry in heading.get("qualifiers", ()):
        yield "qualifier", f"{entry['name']} {entry['score']:.2f}. {entry['reason']}"


def _paper(paper: dict[str, Any]) -> str:
    title = textwrap.shorten(paper["title"] or "", 70, placeholder="…")
    return f"{title} (PMID {paper['pmid']})" if paper["pmid"] else title


def _wrapped(labelled: Iterable[tuple[str, str]]) -> Iterator[str]:
    width = max(shutil.get_terminal_size((100, 24)).columns, 50)
    for label, text in labelled:
        first, rest = f"        {label}".ljust(_LABEL_WIDTH), " " * _LABEL_WIDTH
        yield from textwrap.wrap(text, width, initial_indent=first, subsequent_indent=rest)


def _write_separated(separator: str, batches: Iterable[Predictions], stream: TextIO) -> None:
    for batch_no, batch in enumerate(batches):
        frame = batch.frame().drop("evidence", strict=False)
        write_csv(frame.with_columns(_in_cells(frame)), stream, batch_no == 0, separator)


def _in_cells(frame: pl.DataFrame) -> Iterator[pl.Expr]:
    """Each list of details as its names, and then a column for each further field."""
    for kind, dtype in frame.schema.items():
        if isinstance(dtype, pl.List) and isinstance(dtype.inner, pl.Struct):
            for field in dtype.inner.fields:
                values = pl.element().struct.field(field.name).cast(pl.String).fill_null("")
                cell = pl.col(kind).list.eval(values).list.join("; ").replace("", None)
                yield cell.alias(kind if field.name == "name" else f"{kind[:-1]}_{field.name}s")


write_comma_separated = partial(_write_separated, ",")
write_tab_separated = partial(_write_separated, "\t")


def write_lines(batches: Iterable[Predictions], stream: TextIO) -> None:
    for batch in batches:
        write_json_lines(batch.records(), stream)


def write_parquet(batches: Iterable[Predictions], path: Path) -> None:
    pl.concat(batch.frame() for batch in batches).write_parquet(path)


def write_bioasq(batches: Iterable[Predictions], stream: TextIO) -> None:
    """The body of a submission to task A, but for the participant's name and password."""
    documents = []
    for record in (record for batch in batches for record in batch.records()):
        if record["pmid"] is None:
            raise InputError(
                f"BioASQ needs a PMID for each document and {record['id']!r} has none; "
                "add it, or use --format jsonl"
            )
        labels = [heading["ui"] for heading in record["headings"]]
        documents.append({"pmid": record["pmid"], "labels": labels})
    print(json.dumps({"documents": documents}), file=stream)
