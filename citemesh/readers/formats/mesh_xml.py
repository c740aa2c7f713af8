"""NLM's MeSH descriptor XML (descYYYY.xml)."""

from collections.abc import Iterator
from functools import cache
from typing import IO

from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.items import AllowedQualifier, Descriptor, Rejection, tidy
from citemesh.readers.markup import Element, children, parse_xml, root_tag, split_xml, text_of
from citemesh.readers.mesh import edition_of, scope_note_and_terms


def recognises(head: bytes, context: Context) -> bool:
    return root_tag(head) == "DescriptorRecordSet"


def split(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    return split_xml(stream, {"DescriptorRecordSet": "DescriptorRecord"})


def parse(chunk: Chunk, context: Context) -> Iterator[Descriptor | Rejection]:
    root = parse_xml(chunk)
    # The records do not state their year; the name of the DTD or of the file does.
    edition = edition_of(f"{context.file_name} {root.getroottree().docinfo.system_url}")
    for element in root:
        fields = children(element)
        descriptor_ui = text_of(fields.get("DescriptorUI"))
        name = text_of(fields.get("DescriptorName"))
        if not (descriptor_ui and name):
            line = chunk.first_line + element.sourceline - 1
            yield Rejection(f"line {line}", "the descriptor has no id or no name")
            continue
        scope_note, terms = scope_note_and_terms(fields.get("ConceptList", ()))
        descriptor_class = element.get("DescriptorClass", "")
        yield Descriptor(
            descriptor_ui,
            name,
            int(descriptor_class) if descriptor_class.isdecimal() else 1,
            scope_note,
            edition,
            [text_of(number) for number in fields.get("TreeNumberList", ())],
            terms,
            allowed_qualifiers=[*map(_allowed, fields.get("AllowableQualifiersList", ()))],
        )


def _allowed(entry: Element) -> AllowedQualifier:
    return _qualifier(*(part.text for part in entry.iter("QualifierUI", "String", "Abbreviation")))


@cache  # Some 80 qualifiers are listed 600,000 times.
def _qualifier(
    ui: str | None = None, name: str | None = None, abbreviation: str | None = None, *_: str
) -> AllowedQualifier:
    return AllowedQualifier(tidy(ui), tidy(name), tidy(abbreviation) or None)


FORMAT = Format("MeSH descriptor XML", recognises, parse, split)
