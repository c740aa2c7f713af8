"""Suggestions as an HTML page, with the evidence highlighted in the text. It runs no script."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import pairwise
from typing import Any, TextIO

import jinja2

from citemesh.model.predictions import WARNINGS, Predictions
from citemesh.writers.links import concept_link, paper_link
from citemesh.writers.medline_style import LISTS, heading_text

Document = Mapping[str, Any]


def write_page(batches: Iterable[Predictions], stream: TextIO) -> None:
    stream.writelines(page_pieces(record for batch in batches for record in batch.records()))


def page_pieces(documents: Iterable[Document]) -> Iterator[str]:
    """The page for records that were predicted with `explain`."""
    return _template().generate(documents=documents, warnings=WARNINGS, lists=LISTS)


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("citemesh.writers"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        marked=_marked,
        supporting=_supporting,
        concept_link=concept_link,
        paper_link=paper_link,
        heading_text=heading_text,
    )
    return environment.get_template("evidence.html")


def _supporting(passage: Mapping[str, Any]) -> Iterator[tuple[str, bool]]:
    """A citing passage in pieces, and whether each is one of the words that support a heading."""
    for piece in re.split(r"([^\W_]+)", passage["text"]):
        yield piece, piece.lower() in passage["words"]


def _marked(document: Document) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Each paragraph's part, and its text cut into (words, classes) wherever a highlight changes.

    The class `n3` marks words that name the third heading, and `t3` its weightiest terms.
    """
    spans = defaultdict(list)
    for number, heading in enumerate(document["headings"], 1):
        evidence = heading["evidence"]
        naming = evidence["matches"] + evidence["scattered_words"]
        weighing = [place for term in evidence["terms"] for place in term["places"]]
        for classes, places in ((f"n n{number}", naming), (f"t{number}", weighing)):
            for place in places:
                spans[place["paragraph"]].append((place["start"], place["end"], classes))
    for paragraph in document["paragraphs"]:
        text, here = paragraph["text"], spans[paragraph["paragraph"]]
        cuts = sorted({0, len(text), *(offset for span in here for offset in span[:2])})
        pieces = []
        for start, end in pairwise(cuts):
            covering = {
                name for at, to, names in here if at <= start < to for name in names.split()
            }
            pieces.append((text[start:end], " ".join(sorted(covering))))
        yield paragraph["part"], pieces
