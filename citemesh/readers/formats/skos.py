"""A SKOS vocabulary in Turtle, N-Triples or RDF/XML."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import IO, Any

from citemesh.readers.concepts import Label, as_items, concept, is_english_tag
from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.items import Concept, Descriptor, Link, Notice, tidy
from citemesh.readers.markup import root_tag
from citemesh.readers.text import head_text
from citemesh.readers.vocabulary_names import vocabulary_name
from citemesh.runtime.errors import InputError

_SKOS, _SKOS_XL = "http://www.w3.org/2004/02/skos/core#", "http://www.w3.org/2008/05/skos-xl#"
_LABELS = ("prefLabel", "altLabel", "hiddenLabel")
_LINKS = ("broader", "narrower", "related", "topConceptOf")
_PROPERTIES = {
    **{_SKOS + name: name for name in (*_LABELS, *_LINKS, "notation", "scopeNote", "definition")},
    **{_SKOS_XL + name: name for name in (*_LABELS, "literalForm")},
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#type": "type",
    "http://www.w3.org/2000/01/rdf-schema#label": "label",
    "http://www.w3.org/2002/07/owl#deprecated": "deprecated",
    "http://purl.org/dc/terms/isReplacedBy": "isReplacedBy",
}
_TURTLE = re.compile(
    r"(?:#[^\r\n]*+\s++)*+(?:@(?:prefix|base)\s|(?i:prefix +\S*: *<|base +<)"
    r"|(?:<[^<>\s]++>|_:\S++)\s++(?:a|<[^<>\s]++>)\s++[<\"_][^\r\n]*[.;,][ \t]*[\r\n])"
)
_MULTIPLYING_ENTITY = re.compile(rb"<!ENTITY[^>&]*+&[^>&]*+&")
_HEAD_BYTES = 1 << 16

type Facts = dict[str, list[tuple[str, str | None]]]  # By property: values and their languages.


def recognises(head: bytes, context: Context) -> bool:
    if _TURTLE.match(head_text(head)):
        return True
    is_skos = _SKOS.encode() in head and re.search(rb"Concept|prefLabel", head)
    return bool(is_skos) and root_tag(head) in ("RDF", "Concept", "ConceptScheme")


def split(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    """What a file says of one concept may stand anywhere in it, so all of it is one chunk."""
    import pyoxigraph as rdf

    content = stream.read().removeprefix(b"\xef\xbb\xbf")
    is_xml = not _TURTLE.match(head_text(content[:_HEAD_BYTES]))
    if is_xml and _MULTIPLYING_ENTITY.search(content):
        raise InputError("the XML has entities that multiply; convert it to Turtle")
    syntax = rdf.RdfFormat.RDF_XML if is_xml else rdf.RdfFormat.TURTLE
    graph: dict[str, Facts] = defaultdict(lambda: defaultdict(list))
    try:
        for triple in rdf.parse(content.lstrip() if is_xml else content, syntax, lenient=True):
            if name := _PROPERTIES.get(triple.predicate.value):
                value: Any = triple.object
                pair = getattr(value, "value", ""), getattr(value, "language", None)
                graph[getattr(triple.subject, "value", "")][name].append(pair)
    except SyntaxError as error:
        cause = " ".join(error.msg.split())[:200]
        raise InputError(
            f"the RDF is cut short or malformed ({cause}); export or download it again"
        ) from None
    if is_xml and not re.search(rb"</(?:\w+:)?%b\s*>" % _root(content), content[-_HEAD_BYTES:]):
        raise InputError("the RDF is cut short; export or download it again")
    yield Chunk(_concepts(dict(graph), vocabulary_name(context.file_name)))


def parse(chunk: Chunk, context: Context) -> Iterator[Concept | Descriptor | Notice]:
    return as_items(chunk.content)


def _root(content: bytes) -> bytes:
    return (root_tag(content[:_HEAD_BYTES]) or "").encode()


def _concepts(graph: dict[str, Facts], vocabulary: str) -> list[Concept]:
    found = {uri: facts for uri, facts in graph.items() if _is_concept(facts)}
    if not found:
        raise InputError("it is RDF, but holds no skos:Concept; give a vocabulary in SKOS")
    links: dict[str, set[Link]] = defaultdict(set)
    for uri, facts in found.items():
        for name in ("broader", "narrower", "related"):
            for other, _ in facts[name]:
                if other in found and other != uri:
                    relation: Any = "related" if name == "related" else "parent"
                    if name != "narrower":
                        links[uri].add(Link(relation, other))
                    if name != "broader":
                        links[other].add(Link(relation, uri))
    concepts = []
    for uri, facts in found.items():
        is_current = not any(value in ("true", "1") for value, _ in facts["deprecated"])
        successors = {other for other, _ in facts["isReplacedBy"] if other in found}
        notes = facts["scopeNote"] + facts["definition"]
        concepts.append(
            concept(vocabulary, uri, _labels(facts, graph), sorted(links[uri]))._replace(
                notation=min((tidy(value) for value, _ in facts["notation"]), default=None),
                scope_note=" ".join(tidy(text) for text, tag in notes if is_english_tag(tag))
                or None,
                is_current=is_current,
                replaced_by=successors.pop() if len(successors) == 1 and not is_current else None,
            )
        )
    return concepts


def _is_concept(facts: Facts) -> bool:
    """Some vocabularies give only a class of their own, but their links make them concepts."""
    types = {value for value, _ in facts["type"]}
    if f"{_SKOS}Concept" in types:
        return True
    is_linked = any(facts[name] for name in _LINKS)
    return is_linked and bool(facts["prefLabel"]) and not any(t.startswith(_SKOS) for t in types)


def _labels(facts: Facts, graph: dict[str, Facts]) -> Iterator[Label]:
    for name in _LABELS if facts["prefLabel"] else ("label", *_LABELS):
        for pair in facts[name]:
            # In SKOS-XL a label is a thing of its own, which has the text.
            for text, language in graph.get(pair[0], {}).get("literalForm") or [pair]:
                is_preferred = name in ("prefLabel", "label")
                yield Label(tidy(text), language, is_preferred, name == "hiddenLabel")


FORMAT = Format("SKOS", recognises, parse, split, looseness=-1, is_columnar=True)
