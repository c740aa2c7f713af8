"""PubTator: `ID|t|title` and `ID|a|abstract`, with lines of annotations that are passed over."""

import re
from collections.abc import Iterator
from typing import IO

from citemesh.readers.cleaning import without_colours
from citemesh.readers.fields import cell_pmid
from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.items import Record, plain_sections
from citemesh.readers.text import head_text, in_chunks, lines_of
from citemesh.runtime.errors import InputError

type _Article = tuple[int | str, dict[str, str]]  # Its PMID or other id, and its texts by kind.

_TEXT_LINE = re.compile(r"([^\s|]+)\|([ta])\|(.*)")
_FIRST_LINES = re.compile(r"(?:^|[\r\n])[^\s|]+\|t\|[^\r\n]*\s+[^\s|]+\|a\|")


def recognises(head: bytes, context: Context) -> bool:
    return bool(_FIRST_LINES.search(without_colours(head_text(head)[:3000])))


def split(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    return map(Chunk, in_chunks(_articles(stream), lambda pair: sum(map(len, pair[1].values()))))


def _articles(stream: IO[bytes]) -> Iterator[_Article]:
    article: _Article | None = None
    for number, line in enumerate(lines_of(stream), 1):
        if found := _TEXT_LINE.match(without_colours(line)):
            id_, kind, text = cell_pmid(found[1]) or found[1], found[2], found[3].rstrip("| ")
            if article and article[0] == id_ and (kind == "a" or kind not in article[1]):
                article[1][kind] = f"{article[1].get(kind, '')} {text}"
                continue
            if article:
                yield article
            article = id_, {kind: text}
        elif article and "\t" not in line and line.strip("` \n"):
            raise InputError(f"line {number} is no title, abstract or annotation; correct it")
    if article:
        yield article


def parse(chunk: Chunk, context: Context) -> Iterator[Record]:
    for id_, texts in chunk.content:
        sections = plain_sections(texts.get("t"), texts.get("a"))
        pmid, own_id = (id_, None) if isinstance(id_, int) else (None, id_)
        yield Record("other", sections, pmid, own_id=own_id)


FORMAT = Format("PubTator", recognises, parse, split)
