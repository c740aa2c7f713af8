"""What the readers of vocabularies share."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from citemesh.readers.identifiers import parse_descriptor_ui
from citemesh.readers.items import Concept, Descriptor, Link, Notice, Term, Translation


class Label(NamedTuple):
    text: str
    language: str | None
    is_preferred: bool = True
    is_hidden: bool = False  # A misspelling or the like: it matches, but is no synonym.


def is_english_tag(language: str | None) -> bool:
    """A label that names no language is taken for English."""
    return not language or language.lower().replace("_", "-").partition("-")[0] in ("en", "eng")


def concept(
    vocabulary: str, concept_id: str, labels: Iterable[Label], links: Sequence[Link] = ()
) -> Concept:
    """Texts are matched with the English labels. One with none is named in another language."""
    ranked = sorted(
        {label for label in labels if label.text},
        key=lambda label: (
            *(label.is_hidden, not is_english_tag(label.language), not label.is_preferred),
            *(label.language != "en", label.language or "", label.text),
        ),
    )
    return Concept(
        vocabulary,
        concept_id,
        ranked[0].text if ranked else concept_id,
        [Term(n.text, not n.is_hidden, False) for n in ranked if is_english_tag(n.language)],
        links,
        translations=[
            Translation(label.language or "", label.text, label.is_preferred)
            for label in ranked
            if not is_english_tag(label.language)
        ],
    )


def as_items(concepts: Sequence[Concept]) -> Iterator[Concept | Descriptor | Notice]:
    """MeSH stays MeSH in whatever format it comes."""
    named = [entry for entry in concepts if entry.terms or entry.translations]
    if 2 * (count := sum(not entry.terms for entry in named)) > len(named):
        yield Notice(
            f"{count:,} of its {len(named):,} concepts have no English label; "
            "citemesh knows only English, so it will not find their names in a text"
        )
    for entry in concepts:
        if not (ui := parse_descriptor_ui(entry.concept_id)):
            yield entry
        elif entry.is_current:
            yield Descriptor(ui, entry.name, 1, entry.scope_note, None, (), entry.terms, False)
