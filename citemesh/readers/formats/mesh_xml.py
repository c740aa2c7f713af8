"""NLM's MeSH descriptor XML (descYYYY.xml)."""

from collections.abc import Iterator
from typing import IO

from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.items import Descriptor, Rejection
from citemesh.readers.markup import children, parse_xml, root_tag, split_xml, text_of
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
        )


FORMAT = Format("MeSH descriptor XML", recognises, parse, split)
