"""XML, parsed without network or file access, and cut into chunks of whole records."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import IO, Any

import numpy as np
from lxml import etree

from citemesh.readers import limits
from citemesh.readers.format import CHUNK_BYTES, Chunk
from citemesh.readers.items import tidy
from citemesh.runtime.errors import InputError

Element = Any  # lxml ships no types.

_SAFE = {"resolve_entities": "internal", "load_dtd": False, "no_network": True}


@lru_cache(maxsize=1)
def root_tag(head: bytes) -> str | None:
    parser = etree.XMLPullParser(["start"], **_SAFE)
    head = head.lstrip()
    for start in range(0, len(head), 512):
        is_broken = False
        try:
            parser.feed(head[start : start + 512])
        except etree.XMLSyntaxError:  # The root may still stand before the fault.
            is_broken = True
        for _, element in parser.read_events():
            return str(element.tag).rpartition("}")[2]
        if is_broken:
            break
    return None


def parse_xml(chunk: Chunk) -> Element:
    parser = etree.XMLParser(remove_comments=True, remove_pis=True, **_SAFE)
    content = chunk.content.lstrip()
    try:
        return etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        line = chunk.first_line + error.lineno - 1
        cause = re.sub(r",? line \d+.*", "", error.msg)
        if re.search("excessive depth|too long|too big|huge|amplification|limit", error.msg, re.I):
            raise InputError(
                f"the XML passes a limit at line {line} (256 levels, 10 MB in one text, or "
                "entities that multiply); check that the file is what it should be"
            ) from None
        if re.search("extra content|declaration allowed only", error.msg, re.I):
            raise InputError(
                f"the XML goes on at line {line}, after its end or inside a document that is cut "
                "short; keep one whole document a file"
            ) from None
        if error.lineno > content.rstrip().count(b"\n"):
            raise InputError(
                f"the XML is cut short or malformed at line {line} ({cause}); "
                "export or download it again"
            ) from None
        raise InputError(
            f"the XML is malformed at line {line} ({cause}); correct it there"
        ) from None


def split_xml(stream: IO[bytes], record_tags: dict[str, str]) -> Iterator[Chunk]:
    """Yield well-formed documents, given the tag of the records under each root that has many."""
    pending = stream.read(CHUNK_BYTES)
    root = root_tag(pending) or ""
    opening = re.search(rb"<%b(\s[^>]*)?>" % root.encode(), pending)
    if root not in record_tags or not opening:
        pending += stream.read(limits.RECORD_BYTES)
        limits.check_record_size(len(pending), "the document")
        yield Chunk(pending)
        return
    prolog, pending = pending[: opening.end()], pending[opening.end() :]
    record_end, closing = f"</{record_tags[root]}>".encode(), f"</{root}>".encode()
    # Where one reply of a service ends and the next, appended to it, begins.
    seam = re.compile(
        rb"%b(?:\s|\xef\xbb\xbf|<[?!][^<>]*>)*+<%b(?:\s[^<>]*)?(?<!/)>" % (closing, root.encode())
    )

    def as_one(records: bytes) -> bytes:
        if closing not in records:
            return records
        return seam.sub(lambda found: b"\n" * found[0].count(b"\n"), records)

    first_line = 1
    while block := stream.read(CHUNK_BYTES):
        records, found, pending = pending.rpartition(record_end)
        if found:
            yield Chunk(b"".join((prolog, as_one(records), found, closing)), first_line)
            first_line += int(np.count_nonzero(np.frombuffer(records, np.uint8) == ord("\n")))
        limits.check_record_size(len(pending), f"a record after line {first_line}")
        pending += block
    # The last chunk keeps the file's own closing tag, so that a truncated file fails to parse.
    yield Chunk(prolog + as_one(pending), first_line)


def children(element: Element | None) -> dict[str, Element]:
    """Direct children by tag: several times faster than repeated `find`."""
    return {} if element is None else {child.tag: child for child in element}


def text_of(element: Element | None) -> str:
    """All the text inside an element, inline markup included."""
    if element is None:
        return ""
    return tidy("".join(element.itertext()) if len(element) else element.text)
