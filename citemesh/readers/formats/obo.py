"""OBO ontologies, such as HPO, MONDO and GO."""

import re
from collections.abc import Iterator
from typing import IO

from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.items import Concept, Link, Rejection, Term, tidy
from citemesh.readers.tagged import split_before
from citemesh.readers.text import head_text

_STANZA = re.compile(r"\n\[(\w+)\]")
_USED_LINE = re.compile(
    r"\n(id|name|def|is_a|xref|is_obsolete|replaced_by|(?:[a-z]+_)?synonym): *(.*)"
)
_UNQUOTED = re.compile(r"(?:[^\\!{]++|\\.|\{(?![^{}]*=[^{}]*\}\s*(?:!|$)))*+")
_SYNONYM = re.compile(r'"((?:[^"\\]++|\\.)*+)"([^\[{!]*)')
_SCOPED_TYPE = re.compile(r'^synonymtypedef: *(\S+) +".*" +(EXACT|BROAD|NARROW|RELATED)', re.M)
_MESH_XREF = re.compile(r"(?:MESH|MSH):(D\d{6}(?:\d{3})?)\b", re.IGNORECASE)


def recognises(head: bytes, context: Context) -> bool:
    text = head_text(head)
    return text.startswith("format-version:") or bool(re.search(r"^\[Term\]\s+id:", text, re.M))


def split(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    header = None
    for chunk in split_before(stream, "[Term]"):
        if header is None:
            text = chunk.content.partition("[Term]")[0]
            header = _source(text, chunk.content), dict(_SCOPED_TYPE.findall(text))
        yield chunk._replace(content=(*header, chunk.content))


def _source(header: str, text: str) -> str:
    """The ontology's own short name, or else the prefix of its first id."""
    found = re.search(r"^ontology: *(?:https?:\S*/)?([\w-]+)", header, re.MULTILINE)
    found = found or re.search(r"^id: *([\w-]+):", text, re.MULTILINE)
    name = found[1].upper() if found else "OBO"
    return f"{name} (OBO)" if name in ("MESH", "UMLS") else name


def parse(chunk: Chunk, context: Context) -> Iterator[Concept | Rejection]:
    source, scopes, text = chunk.content
    before, *pieces = _STANZA.split("\n" + text)
    line = chunk.first_line + before.count("\n")
    for kind, stanza in zip(pieces[::2], pieces[1::2], strict=True):
        if kind == "Term":
            yield from _concept(source, scopes, _USED_LINE.findall(stanza), line)
        line += 1 + stanza.count("\n")


def _concept(
    source: str, scopes: dict[str, str], lines: list[tuple[str, str]], line: int
) -> Iterator[Concept | Rejection]:
    single, terms, links, successors = {}, [], [], []
    for tag, value in lines:
        if tag == "xref":
            if found := _MESH_XREF.match(value):
                links.append(Link("mapped_to", found[1].upper()))
        elif tag == "is_a":
            links += [Link("parent", parent) for parent in value.split()[:1]]
        elif tag == "replaced_by":
            successors += value.split()[:1]
        elif tag == "def":
            single[tag] = _unescaped(found[1]) if (found := _SYNONYM.match(value)) else ""
        elif not tag.endswith("synonym"):
            single[tag] = _unescaped(_UNQUOTED.match(value)[0])  # type: ignore[index]
        elif (found := _SYNONYM.match(value)) and (term := _unescaped(found[1])):
            words = found[2].split()
            declared = [scopes[word] for word in words if word in scopes]
            is_exact = (declared or words)[:1] == ["EXACT"] or tag == "exact_synonym"
            terms.append(Term(term, is_exact, False))
    if not single.get("id"):
        yield Rejection(f"line {line}", "the term has no id")
    # A term with no name only stands for one in another ontology.
    elif single.get("name"):
        is_current = single.get("is_obsolete") != "true"
        yield Concept(source, single["id"], single["name"], terms, links)._replace(
            scope_note=single.get("def") or None,
            is_current=is_current,
            replaced_by=successors[0] if len(successors) == 1 and not is_current else None,
        )


def _unescaped(text: str) -> str:
    if "\\" in text:
        text = re.sub(r"\\(.)", lambda found: " " if found[1] in "nWt" else found[1], text)
    return tidy(text)


FORMAT = Format("OBO", recognises, parse, split, looseness=3)
