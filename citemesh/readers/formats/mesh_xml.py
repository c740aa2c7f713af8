"""NLM's MeSH descriptor XML (descYYYY.xml)."""

import re
from collections.abc import Iterator
from typing import IO

from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.items import Descriptor, Rejection, Term
from citemesh.readers.markup import Element, children, parse_xml, root_tag, split_xml, text_of

_EDITION = re.compile(r"(?:nlmdescriptorrecordset_|desc)((?:19|20)\d\d)", re.IGNORECASE)


def recognises(head: bytes, context: Context) -> bool:
    return root_tag(head) == "DescriptorRecordSet"


def split(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    return split_xml(stream, {"DescriptorRecordSet": "DescriptorRecord"})


def parse(chunk: Chunk, context: Context) -> Iterator[Descriptor | Rejection]:
    root = parse_xml(chunk)
    # The records do not state their year; the file's name or its DTD's name does.
    edition = _EDITION.search(f"{context.file_name} {root.getroottree().docinfo.system_url}")
    for element in root:
        fields = children(element)
        descriptor_ui = text_of(fields.get("DescriptorUI"))
        name = text_of(fields.get("DescriptorName"))
        if not (descriptor_ui and name):
            line = chunk.first_line + element.sourceline - 1
            yield Rejection(f"line {line}", "the descriptor has no id or no name")
            continue
        scope_note, terms = _concepts(fields.get("ConceptList", ()))
        descriptor_class = element.get("DescriptorClass", "")
        yield Descriptor(
            descriptor_ui,
            name,
            int(descriptor_class) if descriptor_class.isdecimal() else 1,
            scope_note,
            int(edition[1]) if edition else None,
            [text_of(number) for number in fields.get("TreeNumberList", ())],
            terms,
        )


def _concepts(concept_list: Element) -> tuple[str | None, list[Term]]:
    scope_note, terms = None, []
    for concept in concept_list:
        fields = children(concept)
        is_preferred = concept.get("PreferredConceptYN") == "Y"
        if is_preferred:
            scope_note = text_of(fields.get("ScopeNote")) or None
        for term in fields.get("TermList", ()):
            if text := text_of(children(term).get("String")):
                terms.append(Term(text, is_preferred, term.get("IsPermutedTermYN") == "Y"))
    return scope_note, terms


FORMAT = Format("MeSH descriptor XML", recognises, parse, split)
