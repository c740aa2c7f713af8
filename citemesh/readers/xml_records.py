"""Records that stand at any depth in an XML file, as OAI-PMH and SRU wrap them."""

from collections.abc import Callable, Iterator
from typing import IO

from lxml import etree

from citemesh.readers.format import Chunk
from citemesh.readers.markup import Element
from citemesh.readers.text import in_chunks
from citemesh.runtime.errors import InputError


def split_records(
    stream: IO[bytes], tags: tuple[str, ...], is_record: Callable[[Element], bool]
) -> Iterator[Chunk]:
    """Chunks that each hold a list of records, and each record as an XML document."""
    return map(Chunk, in_chunks(_records(stream, tags, is_record), len))


def _records(
    stream: IO[bytes], tags: tuple[str, ...], is_record: Callable[[Element], bool]
) -> Iterator[bytes]:
    events = etree.iterparse(stream, tag=tags, resolve_entities="internal", no_network=True)
    try:
        for _, element in events:
            if is_record(element):
                yield etree.tostring(element, with_tail=False)
                element.clear()
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"the XML is cut short or malformed at line {error.lineno}; export it again"
        ) from None
