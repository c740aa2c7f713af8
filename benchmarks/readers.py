"""CPU time per word of each reader, on one core, from a file on disk to Arrow batches.

Formats with a real sample repeat that sample. The others are written from the records of
abstracts/broad.xml.gz, with their authors and headings.
"""

import csv
import gzip
import json
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from unittest import mock

import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter

from benchmarks import harness
from citemesh.readers import units
from citemesh.readers.batches import Batch
from citemesh.readers.format import ReadOptions
from citemesh.readers.sources import find_sources
from citemesh.runtime.progress import silent

SIZES = (100, 20_000)  # Records.

Rows = list[dict[str, Any]]
Writer = Callable[[Path, int], object]


def read(path: Path) -> list[Batch]:
    with mock.patch.object(units, "_in_workers", map):
        found = units.read_units(find_sources([path]), ReadOptions(), silent)
        return [batch for unit in found for batch in unit.batches]


def items(batches: list[Batch]) -> Iterator[dict[str, Any]]:
    for batch in batches:
        for kind in batch.keys() & {"record", "descriptor", "concept"}:
            yield from batch[kind].to_pylist()


def texts(item: dict[str, Any]) -> list[str]:
    if "sections" in item:
        return [text for section in item["sections"] for text in section["paragraphs"]]
    return [*{item["name"], *(term["term"] for term in item["terms"])}]


def microseconds_a_word(path: Path, repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = time.process_time()
        batches = read(path)
        times.append(time.process_time() - started)
    return 1e6 * min(times) / sum(len(t.split()) for item in items(batches) for t in texts(item))


def as_row(record: dict[str, Any]) -> dict[str, Any]:
    title, *abstract = texts(record) or [""]
    return {
        **{key: record[key] for key in ("pmid", "doi", "journal", "year")},
        "title": title,
        "abstract": " ".join(abstract),
        "authors": "; ".join(f"{a['last_name']}, {a['fore_name']}" for a in record["authors"]),
        "mesh": "; ".join(heading["name"] for heading in record["headings"]),
    }


def write_csv(path: Path, rows: Rows) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])


def write_workbook(path: Path, rows: Rows) -> None:
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, rows[0])
        for number, row in enumerate(rows, 1):  # A workbook stores a repeated text only once.
            sheet.write_row(number, 0, (row | {"abstract": f"{row['abstract']} {number}"}).values())


def write_ris(path: Path, rows: Rows) -> None:
    tags = {"TI": "title", "AB": "abstract", "JO": "journal", "PY": "year", "DO": "doi"}
    with path.open("w", encoding="utf-8") as file:
        for row in rows:
            lines = [("TY", "JOUR"), *((tag, row[key] or "") for tag, key in tags.items())]
            lines += [("AU", name) for name in row["authors"].split("; ")]
            lines += [("KW", name) for name in row["mesh"].split("; ")]
            file.writelines(f"{tag}  - {value}\n" for tag, value in [*lines, ("ER", "")])


def write_texts(path: Path, rows: Rows) -> None:
    path.mkdir()
    for number, row in enumerate(rows):
        (path / f"{number}.txt").write_text(f"{row['title']}\n\n{row['abstract']}\n", "utf-8")


def repeating(sample: Path, start: bytes, closing: bytes = b"") -> Writer:
    """Writes a real sample's records over and over. Each record begins with `start`."""
    content = sample.read_bytes()
    content = gzip.decompress(content) if sample.suffix == ".gz" else content
    opening, *records = (b"\n" + content.rstrip().removesuffix(closing)).split(start)
    return lambda path, count: path.write_bytes(
        start.join([opening, *islice(cycle(records), count)]) + b"\n" + closing
    )


def writers(data: Path) -> dict[str, Writer]:
    broad, samples = data / "abstracts" / "broad.xml.gz", data / "formats"
    rows = [*map(as_row, items(read(broad)))]

    def from_rows(write: Callable[[Path, Rows], object]) -> Writer:
        return lambda path, count: write(path, [*islice(cycle(rows), count)])

    return {
        "PubMed XML": repeating(broad, b"<PubmedArticle>", b"</PubmedArticleSet>"),
        "MEDLINE text": repeating(samples / "medline-text" / "citations.nbib", b"\nPMID- "),
        "RIS": from_rows(write_ris),
        "CSV": from_rows(write_csv),
        "Excel": from_rows(write_workbook),
        "Parquet": from_rows(lambda path, rows: pq.write_table(pa.Table.from_pylist(rows), path)),
        "JSON Lines": from_rows(
            lambda path, rows: path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        ),
        "BioASQ JSON": from_rows(
            lambda path, rows: path.write_text(json.dumps({"articles": rows}))
        ),
        "Europe PMC": repeating(samples / "tables" / "europepmc-core.jsonl.gz", b"\n{"),
        "OpenAlex": repeating(samples / "tables" / "openalex-works.jsonl.gz", b"\n{"),
        "Text files": from_rows(write_texts),
        "MeSH XML": repeating(
            data / "mesh" / "desc2024.xml.gz", b"<DescriptorRecord ", b"</DescriptorRecordSet>"
        ),
        "OBO": repeating(samples / "vocabulary" / "hp.obo.gz", b"\n[Term]"),
    }


def main() -> None:
    results = {}
    for name, write in writers(harness.parser(__doc__).parse_args().data).items():
        results[name] = []
        for count in SIZES:
            with tempfile.TemporaryDirectory() as scratch:
                write(path := Path(scratch, "input"), count)
                results[name].append(microseconds_a_word(path, 5 if count < 1000 else 1))
    harness.publish(
        "results.md",
        "readers",
        ["Reader", *(f"µs a word, {count:,} records" for count in SIZES), "Against PubMed XML"],
        [
            [name, f"{small:.2f}", f"{large:.2f}", f"{large / results['PubMed XML'][1]:.1f}"]
            for name, (small, large) in results.items()
        ],
    )


if __name__ == "__main__":
    main()
