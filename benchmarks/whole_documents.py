"""Whole papers as text, PDF and Word against their abstracts alone, and the time for a thesis.

The labelled full texts are cut into fifths by `text_key`. The rules for dividing a text were
developed on the first, the second is reported, and the model learns from the other three.
"""

import re
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

import citemesh
from benchmarks.harness import parser, publish, with_interval
from benchmarks.typesetting import Layout, Piece, as_pdf, as_text, as_word
from citemesh.readers.format import Chunk, Context, ReadOptions
from citemesh.readers.formats import pdf
from citemesh.readers.items import MARKER_END, MARKER_START, Record, plain_sections
from citemesh.scoring.measures import COUNTS
from citemesh.scoring.significance import bootstrap
from citemesh.workflows.predict import predict_records

_TRAINING = "abstract is not null and if(has_body, text_key % 5 >= 2, text_key % 3 = 0)"
_PAPERS = """
    select
        doc_id, text_key // 5 as lot, documents.journal, documents.year,
        (select list(descriptor_ui) from headings where doc_id = documents.doc_id) as labels,
        (
            select list((part, path, marked_text) order by paragraph_no)
            from record_paragraphs inner join record_sections using (record_id, section_no)
            where record_id = records.record_id
        ) as paragraphs,
        (
            select list((concat_ws(' ', fore_name, last_name), affiliations) order by author_no)
            from record_authors where record_id = records.record_id
        ) as authors,
        (
            select list(citation order by reference_no)
            from record_references where record_id = records.record_id
        ) as citations
    from documents
    inner join record_documents using (doc_id)
    inner join records using (record_id)
    where source_kind = 'jats' and has_body and labels is not null and text_key % 5 = ?
    qualify row_number() over (partition by doc_id order by record_id) = 1
    order by text_key
"""
_WRITERS = {"Text": (".txt", as_text), "PDF": (".pdf", as_pdf), "Word": (".docx", as_word)}
_FORMS = ("As published", "With a thesis's front matter", "Without its abstract")
_SCHOOLS = (
    ("University of Glasgow", "School of Veterinary Medicine", "Glasgow, Scotland"),
    ("UNIVERSITY OF NAIROBI", "FACULTY OF DENTISTRY", "Nairobi, Kenya"),
    ("Karolinska Institutet", "Department of Nursing", "Stockholm, Sweden"),
)
_LICENCE = (
    "This is an open access article distributed under the terms of the Creative Commons "
    "Attribution License, which permits unrestricted use, provided the original work is cited."
)
_THANKS = (
    "We thank the nurses, librarians and students of the hospital for their patience, and our "
    "families, parents and children for their love during the long winters of this work."
)

type Paper = dict[str, Any]


def part_of(paper: Paper, wanted: str, is_numbered: bool = False) -> Iterator[Piece]:
    above: list[str] = []
    count_headings = 0
    for part, path, text in (row.values() for row in paper["paragraphs"]):
        if part == wanted:
            for depth, heading in enumerate(path):
                if path[: depth + 1] == above[: depth + 1]:
                    continue
                if depth or part == "abstract":
                    yield "subheading", heading
                else:
                    count_headings += 1
                    number = f"{count_headings}. " if is_numbered and heading[0].isalpha() else ""
                    yield "heading", number + heading
            above = path
            yield "text", re.sub(f"[{MARKER_START}{MARKER_END}]", "", text)


def plain(pieces: Iterable[Piece]) -> str:
    return "\n\n".join(text for _, text in pieces)


def pieces_of(paper: Paper, form: str) -> list[Piece]:
    """A third of the published papers print their abstract without a heading."""
    lot, title = paper["lot"], plain(part_of(paper, "title"))
    authors = [[*author.values()] for author in paper["authors"] or ()]
    body = [*part_of(paper, "body", is_numbered=lot // 3 % 2 == 0)]
    if form == _FORMS[1]:
        university, school, town = _SCHOOLS[lot % 3]
        headings = [text for role, text in body if role == "heading"]
        page: list[Piece] = [
            ("title", title),
            ("text", authors[0][0] if authors else "The author"),
            ("text", "Submitted in fulfilment of the requirements for the degree of PhD"),
        ]
        place: list[Piece] = [("heading", university), ("text", school)]
        front = [*(page + place if lot // 3 % 2 else place + page), ("text", town)]
        front += [("page break", ""), ("heading", "Acknowledgements"), ("text", _THANKS)]
        front += [("page break", ""), ("heading", "Contents")]
        front += [("text", f"{h} {'.' * 20} {n}") for n, h in enumerate(["Abstract", *headings], 1)]
        front += [("page break", "")]
    else:
        places = dict.fromkeys(place for _, places in authors for place in places)
        front = [("small", f"{paper['journal']} {paper['year']}, 12:345"), ("title", title)]
        front += [("small", text) for text in (", ".join(a for a, _ in authors), *places, _LICENCE)]
    if form != _FORMS[2]:
        front += [("heading", "Abstract")] if lot % 3 or form == _FORMS[1] else []
        front += part_of(paper, "abstract")
    back: list[Piece] = [("heading", "Acknowledgements"), ("text", _THANKS)]
    back += [("heading", "References")]
    back += [("small", f"{n}. {text}") for n, text in enumerate(paper["citations"] or (), 1)]
    return front + body + back


def layout_of(paper: Paper, form: str) -> Layout:
    bits = [bool(paper["lot"] // 6 >> bit & 1) for bit in range(4)]
    return Layout(bits[0] and form != _FORMS[1], *bits[1:], running_head=paper["journal"] or "")


def written(papers: list[Paper], form: str, kind: str, folder: Path) -> list[Path]:
    suffix, write = _WRITERS[kind]
    paths = [folder / f"{paper['doc_id']}-{_FORMS.index(form)}{suffix}" for paper in papers]
    for paper, path in zip(papers, paths, strict=True):
        if not path.exists():
            path.write_bytes(write(pieces_of(paper, form), layout_of(paper, form)))
    return paths


def counts(papers: list[Paper], batches: Iterable[Any]) -> np.ndarray:
    rows = []
    for paper, line in zip(papers, (r for batch in batches for r in batch.records()), strict=True):
        gold, suggested = {*paper["labels"]}, {heading["ui"] for heading in line["headings"]}
        found = {"count_gold": gold, "count_suggested": suggested}
        rows.append([len(found.get(name, gold & suggested)) for name in COUNTS])
    return np.array(rows)


def compare(model: citemesh.TrainedModel, papers: list[Paper], folder: Path) -> None:
    def as_abstracts(texts: Iterable[str]) -> np.ndarray:
        titles = (plain(part_of(paper, "title")) for paper in papers)
        records = [
            Record("other", plain_sections(*pair)) for pair in zip(titles, texts, strict=True)
        ]
        return counts(papers, predict_records(model.model, records))

    def add(*names: str, scored: np.ndarray) -> None:
        change = bootstrap(alone, scored)
        rows.append([*names, f"{change.second:.3f}", with_interval(change, 3)])
        print(*rows[-1], flush=True)

    alone = as_abstracts(plain(part_of(paper, "abstract")) for paper in papers)
    rows = [["Title and abstract alone", "", f"{bootstrap(alone, alone).first:.3f}", ""]]
    add("Title alone", "", scored=as_abstracts("" for _ in papers))
    for form in _FORMS:
        add(form, "Text, undivided", scored=as_abstracts(plain(pieces_of(p, form)) for p in papers))
        for kind in _WRITERS:
            paths = written(papers, form, kind, folder)
            add(form, kind, scored=counts(papers, model.predict_files(paths)))
    header = [f"{len(papers)} papers", "Given as", "Micro-F", "Against the abstract (95% interval)"]
    publish("results.md", "whole-documents", header, rows)


def time_thesis(model: citemesh.TrainedModel, papers: list[Paper], folder: Path) -> None:
    import pypdfium2

    pieces = pieces_of(papers[0], _FORMS[1])
    for number, paper in enumerate(papers[1:], 2):
        if len(plain(pieces)) < 2_000_000:
            pieces += [
                ("page break", ""),
                ("heading", f"Chapter {number}"),
                *part_of(paper, "body"),
            ]
    path = folder / "thesis.pdf"
    path.write_bytes(as_pdf(pieces, Layout(running_head="A thesis")))
    started = time.perf_counter()
    list(pdf.parse(Chunk(path.read_bytes()), Context(path.name, ReadOptions())))
    read = time.perf_counter()
    list(model.predict_files(path))
    print(
        f"{len(pypdfium2.PdfDocument(path))} pages, {len(plain(pieces).split()):,} words: read in "
        f"{read - started:.1f} s; read and indexed in {time.perf_counter() - read:.1f} s"
    )


def prepared(data: Path, folder: Path, fifth: int) -> tuple[citemesh.TrainedModel, list[Paper]]:
    warehouse = citemesh.open_warehouse(folder / "citemesh.duckdb")
    if not (folder / "models").exists():
        names = ("mesh", "abstracts", "more/records.xml.gz", "fulltext")
        warehouse.ingest([data / name for name in names])
        warehouse.train(_TRAINING, fast=True)
    papers = warehouse.sql(_PAPERS, [fifth]).to_dicts()
    with_abstract = [paper for paper in papers if any(part_of(paper, "abstract"))]
    return citemesh.load_model(warehouse=warehouse.path), with_abstract


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--folder", type=Path, help="keeps the warehouse, model and files")
    arguments.add_argument("--development", action="store_true", help="use the first fifth")
    chosen = arguments.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = chosen.folder or Path(scratch)
        model, papers = prepared(chosen.data, folder, 0 if chosen.development else 1)
        (folder / "files").mkdir(exist_ok=True)
        time_thesis(model, papers, folder / "files")
        compare(model, papers, folder / "files")


if __name__ == "__main__":
    main()
