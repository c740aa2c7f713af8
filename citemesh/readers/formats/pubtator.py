"""PubTator: `ID|t|title` and `ID|a|abstract`, with lines of annotations that are passed over."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import IO

from citemesh.readers.cleaning import without_colours
from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.identifiers import parse_pmid
from citemesh.readers.items import Record, plain_sections
from citemesh.readers.text import head_text, in_chunks, lines_of
from citemesh.runtime.errors import InputError

_TEXT_LINE = re.compile(r"([^\s|]+)\|([ta])\|(.*)")
_FIRST_LINES = re.compile(r"(?:^|[\r\n])([^\s|]+)\|t\|[^\r\n]*\s+\1\|a\|")


def recognises(head: bytes, context: Context) -> bool:
    return bool(_FIRST_LINES.search(without_colours(head_text(head)[:3000])))


def split(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    articles = (
        (id_, {line[2]: line[3] for line in lines})
        for id_, lines in groupby(_text_lines(stream), lambda line: line[1])
    )
    return map(Chunk, in_chunks(articles, lambda article: sum(map(len, article[1].values()))))


def _text_lines(stream: IO[bytes]) -> Iterator[re.Match[str]]:
    found = None
    for number, line in enumerate(lines_of(stream), 1):
        if text_line := _TEXT_LINE.match(without_colours(line)):
            yield (found := text_line)
        elif found and "\t" not in line and line.strip("` \n"):
            raise InputError(f"line {number} is no title, abstract or annotation; correct it")


def parse(chunk: Chunk, context: Context) -> Iterator[Record]:
    for id_, texts in chunk.content:
        pmid = parse_pmid(id_)
        sections = plain_sections(texts.get("t"), texts.get("a"))
        yield Record("other", sections, pmid, own_id=None if pmid else id_)


FORMAT = Format("PubTator", recognises, parse, split)
