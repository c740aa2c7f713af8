"""Which of an article's titles and abstracts to read. Models learn from English ones."""

from citemesh.readers.cleaning import is_placeholder
from citemesh.readers.markup import Element, text_of

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_MAIN_ABSTRACTS = {None, "structured", "unstructured", "normal", "main"}
_SUBTITLES = {"article-title": "subtitle", "trans-title": "trans-subtitle"}


def title_parts(fronts: list[Element]) -> list[Element]:
    """The title, and its subtitles."""
    titles = [
        title
        for front in fronts
        for group in front.iterchildren("title-group")
        for title in group.iter(*_SUBTITLES)
    ]
    if not titles:
        return []
    title = titles[0] if len(titles) == 1 else min(titles, key=_rank)
    subtitles = title.getparent().iterchildren(_SUBTITLES[title.tag])
    return [title, *(s for s in subtitles if s.get(_LANGUAGE) in (None, _language(title)))]


def abstracts(fronts: list[Element]) -> list[Element]:
    """The main abstract first, then any summaries. Its other languages are left out."""
    found = [each for front in fronts for each in front.iterchildren("abstract", "trans-abstract")]
    if len(found) < 2:
        return found
    main = min(found, key=lambda each: (_rank(each)[0], not _is_main(each), _rank(each)[1:]))
    others = (each for each in found if each is not main and each.tag == "abstract")
    return [main, *(each for each in others if _language(each) == _language(main))]


def _is_main(abstract: Element) -> bool:
    return abstract.get("abstract-type") in _MAIN_ABSTRACTS


def _rank(element: Element) -> tuple[bool, bool, bool]:
    text, is_translation = text_of(element), element.tag.startswith("trans-")
    is_english = _language(element).lower().startswith("en")
    return not text or is_placeholder(text), not is_english, is_translation


def _language(element: Element) -> str:
    """JATS takes an article for English unless it says otherwise."""
    for holder in (element, *element.iterancestors()):
        if language := holder.get(_LANGUAGE):
            return str(language)
    return "en"
