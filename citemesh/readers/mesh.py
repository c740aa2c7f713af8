"""What MeSH's several kinds of file have in common."""

import re

from citemesh.readers.items import Term
from citemesh.readers.markup import Element, children, text_of

_EDITION = re.compile(
    r"(?:recordset_|desc|qual|mesh|^d)[ _-]?((?:19|20)\d\d)|(?<!\d)(20\d\d)[ _-]?mesh",
    re.IGNORECASE,
)


def edition_of(name: str) -> int | None:
    found = _EDITION.search(name)
    return int(found[1] or found[2]) if found else None


def scope_note_and_terms(concept_list: Element) -> tuple[str | None, list[Term]]:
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
