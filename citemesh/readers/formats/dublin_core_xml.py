"""Dublin Core in XML: OAI-PMH's oai_dc and qdc, and DSpace's dim and dublin_core.xml."""

import re
from collections.abc import Iterator
from typing import IO

from citemesh.readers.dublin_core import Statement, record_from_statements
from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.items import Record
from citemesh.readers.markup import Element, parse_xml, root_tag
from citemesh.readers.xml_records import split_records
from citemesh.runtime.errors import InputError

_NAMESPACES = ("http://purl.org/dc/elements/1.1/", "http://purl.org/dc/terms/")
_STATEMENTS = (*(f"{{{namespace}}}*" for namespace in _NAMESPACES), "{*}field", "{*}dcvalue")
_HOLDERS = ("record", "dc", "qualifieddc", "dim", "dublin_core", "metadata", "Description")
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_SCHEME = "{http://www.w3.org/2001/XMLSchema-instance}type"
_SIGNS = re.compile(rb"purl\.org/dc/(?:elements|terms)|dspace/dim|<dcvalue|Prefix=.oai_dc")
_OAI_ERROR = re.compile(rb"<error code=.(\w+)")


def recognises(head: bytes, context: Context) -> bool:
    root = root_tag(head)
    if root == "OAI-PMH" and (error := _OAI_ERROR.search(head)):
        raise InputError(
            f"the repository answered {error[1].decode()} and sent no records; change the request"
        )
    # Thesauri and web pages use Dublin Core too, to describe themselves.
    is_other = root in (None, "html", "svg") or b"/skos/core" in head or b"/owl#" in head
    return not is_other and bool(_SIGNS.search(head))


def split(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    def is_record(element: Element) -> bool:
        """The outermost holder, which has OAI-PMH's header too. A deleted record says nothing."""
        is_inner = next(element.iterancestors("{*}record"), None) is not None
        return not is_inner and next(element.iter(*_STATEMENTS), None) is not None

    chunk = None
    for chunk in split_records(stream, tuple(f"{{*}}{tag}" for tag in _HOLDERS), is_record):
        yield chunk
    if chunk is None:
        raise InputError("the XML holds no Dublin Core records; export them as oai_dc")


def parse(chunk: Chunk, context: Context) -> Iterator[Record]:
    for entry in chunk.content:
        record = parse_xml(Chunk(entry))
        statements = [each for each in map(_statement, record.iter(*_STATEMENTS)) if each.value]
        own_id = record.findtext("{*}header/{*}identifier", "")
        yield record_from_statements(own_id, statements, context.options)


def _statement(element: Element) -> Statement:
    name = element.get("element") or element.tag.rpartition("}")[2]
    qualifier = element.get("qualifier", "none")
    if element.get(_SCHEME, "").lower().endswith("mesh"):
        qualifier = "mesh"
    return Statement(
        (name if qualifier in ("none", "") else f"{name}.{qualifier}").lower(),
        element.get(_LANGUAGE) or element.get("lang") or element.get("language") or "",
        "".join(element.itertext()).strip(),
    )


FORMAT = Format("Dublin Core XML", recognises, parse, split, looseness=2)
