"""An article's authors, with their affiliations."""

import re

from citemesh.readers.items import Author, tidy
from citemesh.readers.markup import Element, text_of

_NOT_THE_PLACE = {"label", "sup", "institution-id", "email"}


def read_authors(meta: Element) -> list[Author]:
    places = {place.get("id"): _place(place) for place in meta.iter("aff")}
    contributors = [
        contributor
        for contributor in meta.iterfind("contrib-group/contrib")
        if contributor.get("contrib-type", "author") == "author"
    ]
    links = {link.get("rid") for link in meta.iter("xref")}
    # An affiliation that nobody links to, and that stands in nobody's entry, is everybody's.
    shared = [
        _place(place)
        for place in (*meta.iterfind("aff"), *meta.iterfind("contrib-group[1]/aff"))
        if place.get("id") is None or place.get("id") not in links
    ]
    authors = []
    for contributor in contributors:
        name = next(contributor.iter("surname", "collab", "string-name"), None)
        if name is None or not (last_name := tidy(name.text) or text_of(name)):
            continue
        given = name.getparent().find("given-names") if name.tag == "surname" else None
        fore_name = text_of(given)
        initials = "".join(word[0] for word in re.findall(r"\w+", fore_name)).upper()
        ids = [
            id_ for link in contributor.iterchildren("xref") for id_ in link.get("rid", "").split()
        ]
        own = [places[id_] for id_ in ids if id_ in places]
        own += map(_place, contributor.iterchildren("aff"))
        authors.append(Author(last_name, fore_name or None, initials or None, own or shared))
    return authors


def _place(element: Element) -> str:
    """Publishers put commas between the parts, or leave them to the typesetter."""
    parts = [element.text]
    for child in element:
        if child.tag not in _NOT_THE_PLACE:
            parts.append(_place(child) if len(child) else child.text)
        parts.append(child.tail)
    return ", ".join(filter(None, (tidy(part).strip(",;. ") for part in parts)))
