"""The paragraphs and headings of a document, and what their words say that they are."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple


class Block(NamedTuple):
    text: str
    level: int = 0  # From 1 for a heading, if the file marks it as one.
    size: float = 0.0  # Of the type, if the file says.
    markers: Sequence[Sequence[int]] = ()  # As in `Record`.

    @property
    def count_words(self) -> int:
        return self.text.count(" ") + 1


Kind = Literal["abstract", "introduction", "conclusion", "section", "aside", "references"]

_HEADINGS: dict[Kind, str] = {
    "abstract": r"(?:(?:structured|english|thesis|general|executive) )?(?:abstract|summary)"
    r"|(?:abstract|summary) (?:of (?:the )?(?:thesis|dissertation)|in english)|synopsis"
    r"|zusammenfassung|kurzfassung|résumé|resum(?:en|o)|riassunto|samenvatting|sammanfattning"
    r"|sammendrag|tiivistelmä",
    "introduction": r"(?:general )?introduction|background|main(?: text)?"
    r"|(?:introduction|background) (?:and|&) \w+",
    "conclusion": r"(?:(?:general|summary and|discussion and) )?conclusions?(?:(?: and |/)[\w ]+)?"
    r"|concluding remarks|interpretation|significance",
    "section": r"(?:(?:materials?|patients|subjects) (?:and|&) )?methods?(?: (?:and|&) \w+)?"
    r"|methodology(?:/principal findings)?|experimental(?: procedures| section)?"
    r"|results?(?: (?:and|&) discussion)?|(?:principal )?findings|(?:general )?discussion"
    r"|objectives?|aims?|purpose|context|importance|case (?:report|presentation)"
    r"|literature review|figure legends|(?:author|lay) summary|(?:elife )?digest"
    r"|chapter (?:\d+|[ivx]+|one|two|three|four|five|six|seven|eight|nine|ten)",
    "aside": r"acknowledge?ments?|dedication|preface|foreword|(?:table of )?contents"
    r"|(?:author.s )?declarations?(?: of [\w ]+)?|statement of [\w ]*(?:originality|authorship)"
    r"|list of (?:\w+ (?:and )?){0,2}(?:figures|tables|abbreviations|publications|papers|symbols)"
    r"|abbreviations|key ?words?|index terms|funding(?: \w+)?|financial (?:support|disclosures?)"
    r"|competing (?:financial )?interests?|conflicts? of interests?(?: statement)?|disclosures?"
    r"|author(?:s|.s|s.)? (?:contributions?|information|details)|affiliations?|correspondence"
    r"|data availability(?: statement)?|availability of data(?: and materials?)?|copyright"
    r"|citation|pre-publication history|publisher.s note|curriculum vitae|vita|footnotes"
    r"|article ?info(?:rmation)?|ccs concepts|related articles|cited by",
    "references": r"(?:list of )?references?(?: (?:cited|list|and notes))?|bibliography"
    r"|(?:literature|works) cited",
}
_NUMBER = r"(?:(?:chapter )?(?:\d{1,2}(?:\.\d{1,2})*|[IVX]{1,4}\b)[.:)]? *[|\u2013-]? *|#+ *)?"
_ANY = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _HEADINGS.items())
_HEADING = re.compile(rf"[*_]*{_NUMBER}(?:{_ANY})[ .:*_]*", re.IGNORECASE)
_RUN_IN = re.compile(
    rf"(?:{_ANY})(?: ?[:\u2014\u2013|] ?|\. | - )(?=\S)|(?-i:(?:Abstract|ABSTRACT) (?=[A-Z]))"
    r"|(?-i:(?:Key ?[Ww]ords|KEY ?WORDS) )",
    re.IGNORECASE,
)
_NOTICE = re.compile(
    r"in (?:partial )?fulfil+ment of|(?:thesis|dissertation) (?:is |was )?(?:submitted|presented)"
    r"|for the degree of|\bI(?:, [^,]{1,40},)? (?:hereby )?(?:declare|certify|confirm)\b"
    r"|\bI (?:would like|wish|want) to (?:thank|express)|creative ?commons|all rights reserved"
    r"|open.access article|copyright holder|not certified by peer review|correspond(?:ing author"
    r"|ence (?:to|should))|this (?:web)?site uses cookies",
    re.IGNORECASE,
)
_LONGEST_NOTICE = 1200
_CONTENTS_LINE = re.compile(r"(?:[._\u2026] ?){5}\s*[\divxlc]+(?: |$)")
_ENTRY = re.compile(r"(?:\[\d{1,3}\]|\d{1,3}\.) ?[A-Z].{20,400}?\b(?:19|20)\d\d[);.,]")
_SENTENCE_END = re.compile(r"[.?!][\"')\]\u201d\u2019\d,\u2013\ufdd0\ufdd1 -]{0,20}$")


def heading_kind(text: str) -> Kind | None:
    """For a line that is one of the usual headings, and nothing else."""
    if len(text) > 70 or text[:1].islower():
        return None
    is_spaced = text[1::2].isspace()  # "A B S T R A C T"
    found = _HEADING.fullmatch(text[::2] if is_spaced else text)
    return found.lastgroup if found else None  # type: ignore[return-value]


def run_in_heading(text: str) -> tuple[Kind, int] | None:
    """The kind and the length of a heading that opens its paragraph, as "Abstract: We" does."""
    if text[:1].islower() or not (found := _RUN_IN.match(text[:80])):
        return None
    return found.lastgroup or ("abstract" if text[0] == "A" else "aside"), found.end()  # type: ignore[return-value]


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-25:]))


def is_notice(text: str) -> bool:
    """A licence, a declaration or a table of contents, which are never about the subject."""
    return bool(
        (len(text) < _LONGEST_NOTICE and _NOTICE.search(text)) or _CONTENTS_LINE.search(text)
    )


def is_entry(text: str) -> bool:
    """Of a numbered list of references, which some journals print without a heading."""
    return bool(_ENTRY.match(text)) and not is_prose(text)


def is_prose(text: str) -> bool:
    """Sentences, unlike titles, names and addresses, which are short or full of capitals."""
    words = text[:1500].split()
    count_capitalised = sum(word[0].isupper() or word[0].isdigit() for word in words)
    is_unspaced = len(text) > 100 > 8 * len(words)  # As Chinese and Japanese are written.
    is_long = len(words) >= (12 if ends_sentence(text) else 40)
    return is_unspaced or (is_long and count_capitalised < 0.45 * len(words))
