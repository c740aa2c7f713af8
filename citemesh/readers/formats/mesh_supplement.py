"""NLM's supplementary concepts (suppYYYY.xml): substances, rare diseases, organisms."""

from collections.abc import Iterator
from typing import IO

from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.items import Concept, Link, Rejection
from citemesh.readers.markup import children, parse_xml, root_tag, split_xml, text_of
from citemesh.readers.mesh import scope_note_and_terms

SOURCE = "MeSH supplementary"


def recognises(head: bytes, context: Context) -> bool:
    return root_tag(head) == "SupplementalRecordSet"


def split(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    return split_xml(stream, {"SupplementalRecordSet": "SupplementalRecord"})


def parse(chunk: Chunk, context: Context) -> Iterator[Concept | Rejection]:
    for element in parse_xml(chunk):
        fields = children(element)
        concept_id = text_of(fields.get("SupplementalRecordUI"))
        name = text_of(fields.get("SupplementalRecordName"))
        if not (concept_id and name):
            line = chunk.first_line + element.sourceline - 1
            yield Rejection(f"line {line}", "the concept has no id or no name")
            continue
        links = [
            Link("mapped_to", text_of(descriptor_ui).lstrip("*"))
            for mapping in fields.get("HeadingMappedToList", ())
            for descriptor_ui in mapping.iter("DescriptorUI")
        ]
        _, terms = scope_note_and_terms(fields.get("ConceptList", ()))
        yield Concept(SOURCE, concept_id, name, terms, links)


FORMAT = Format("MeSH supplementary XML", recognises, parse, split)
