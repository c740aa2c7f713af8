"""NLM's MeSH qualifiers, or subheadings (qualYYYY.xml)."""

from collections.abc import Iterator
from typing import IO

from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.items import MeshQualifier, Rejection
from citemesh.readers.markup import children, parse_xml, root_tag, split_xml, text_of
from citemesh.readers.mesh import edition_of, scope_note_and_terms


def recognises(head: bytes, context: Context) -> bool:
    return root_tag(head) == "QualifierRecordSet"


def split(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    return split_xml(stream, {"QualifierRecordSet": "QualifierRecord"})


def parse(chunk: Chunk, context: Context) -> Iterator[MeshQualifier | Rejection]:
    root = parse_xml(chunk)
    edition = edition_of(f"{context.file_name} {root.getroottree().docinfo.system_url}")
    for element in root:
        fields = children(element)
        qualifier_ui = text_of(fields.get("QualifierUI"))
        name = text_of(fields.get("QualifierName"))
        if not (qualifier_ui and name):
            line = chunk.first_line + element.sourceline - 1
            yield Rejection(f"line {line}", "the qualifier has no id or no name")
            continue
        scope_note, _ = scope_note_and_terms(fields.get("ConceptList", ()))
        abbreviation = text_of(element.find(".//Abbreviation")) or None
        tree_numbers = [text_of(number) for number in fields.get("TreeNumberList", ())]
        yield MeshQualifier(qualifier_ui, name, abbreviation, scope_note, edition, tree_numbers)


FORMAT = Format("MeSH qualifier XML", recognises, parse, split)
