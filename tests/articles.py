"""Invented JATS articles."""

import re


def cite(text):
    """Turns [2] into a link to the second reference, and {2|Doe, 2004} into one with that text."""
    link = '<xref ref-type="bibr" rid="r{}">{}</xref>'.format
    text = re.sub(r"\[(\d+)\]", lambda found: link(found[1], found[0]), text)
    return re.sub(r"\{(\d+)\|(.*?)\}", lambda found: link(found[1], found[2]), text)


def section(heading, *paragraphs, attributes=""):
    inside = "".join(text if text.startswith("<sec") else f"<p>{text}</p>" for text in paragraphs)
    return f"<sec {attributes}><title>{heading}</title>{inside}</sec>"


def pub_id(kind, value):
    return f'<pub-id pub-id-type="{kind}">{value}</pub-id>'


def jats(body="", references=(), title="A title", year=2010, meta="", after="", **ids):
    """A reference is a PMID or the inside of a citation. `ids` are article ids by their type."""
    listed = "".join(
        f'<ref id="r{number}"><element-citation>'
        f"{pub_id('pmid', entry) if isinstance(entry, int) else entry}</element-citation></ref>"
        for number, entry in enumerate(references, 1)
    )
    own = "".join(f'<article-id pub-id-type="{kind}">{ids[kind]}</article-id>' for kind in ids)
    return (
        f'<article xmlns:xlink="http://www.w3.org/1999/xlink"><front><article-meta>{own}'
        f"<title-group><article-title>{title}</article-title></title-group>"
        f"<pub-date><year>{year}</year></pub-date>{meta}</article-meta></front>"
        f"<body>{cite(body)}</body><back><ref-list>{listed}</ref-list></back>{after}</article>"
    )
