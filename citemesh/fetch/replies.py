"""Reading replies, any of which may be an error sent with HTTP 200."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from citemesh.fetch.client import BadReply, NoKnownIds
from citemesh.readers.format import Chunk
from citemesh.readers.markup import Element, parse_xml
from citemesh.runtime.errors import InputError


def xml_reply(body: bytes, root_tag: str) -> Element:
    try:
        root = parse_xml(Chunk(body))
    except InputError:
        raise BadReply("the reply is not whole XML") from None
    if (error := root.findtext("ERROR")) is not None:
        if "ID list is empty" in error:
            raise NoKnownIds("the service knows none of these ids; check them")
        raise BadReply(f"it says: {error}")
    if root.tag.rpartition("}")[2] != root_tag:
        raise BadReply(f"the reply is not a <{root_tag}>")
    return root


def json_reply[Item](extract: Callable[[Any], Item]) -> Callable[[bytes], Item]:
    """A reader for which a reply that lacks what `extract` looks for is a bad reply."""

    def read(body: bytes) -> Item:
        try:
            return extract(json.loads(body, strict=False))
        except ValueError, LookupError, TypeError, AttributeError:
            raise BadReply("the reply is not the JSON expected") from None

    return read


def new_md5(content: bytes = b"") -> hashlib._Hash:
    return hashlib.md5(content, usedforsecurity=False)


def batches[Item](items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))
