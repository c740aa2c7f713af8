"""The title, among the other lines of a title page or a paper's head."""

import re
from collections.abc import Sequence

from citemesh.readers.whole.blocks import Block, heading_kind, is_notice, run_in_heading

LONGEST_TITLE = 300
_INSTITUTION = r"universit\w+|college|school|faculty|department|institute|division|cent(?:re|er)"
_NOT_A_TITLE = re.compile(
    rf"^(?:the )?(?:(?!(?:in|at|of|among|an?) )\S+ ){{0,4}}(?:{_INSTITUTION})(?: of | for |,|$)"
    r"|^(?:(?:an?|original|research|review|short|brief|regular|full|technical|case|doctoral|open"
    r"|master.?s?|ph\.?d\.?|academic|accepted|author|article|paper|report|thesis|dissertation"
    r"|access|communication|manuscript|preprint|title|page)\b\W*)+$"
    r"|^(?:by\b|(?:doctor|master|bachelor) of|(?:\S+ ){0,2}journal of|proceedings of|supervis\w+:"
    r"|(?:running|short) (?:title|head)|(?:received|accepted|published|submitted)\b.*\d{4}"
    r"|downloaded from|contents lists|available online|\u00a9|copyright\b)"
    r"|https?:|www\.|\S@\S|\bdoi\b|\bissn\b|arxiv:|\bvol(?:ume|\.) ?\d"
    r"|\d ?[:;(] ?e?\d+\)?[:,\u2013-] ?\d"
    r"|\b(?:19|20)\d\d[,;)] ?\d",
    re.IGNORECASE,
)
_LABEL = re.compile(r"^(?:#+ |(?:full )?title ?: ?)", re.IGNORECASE)


def find_title(front: Sequence[Block]) -> Block | None:
    """The first in the largest type, of the lines that could be a title."""
    candidates = [block for block in front if _may_be_title(block.text)]
    # A journal's name may be larger than the title, but it is short.
    longer = [block for block in candidates[:12] if block.count_words > 2]
    if longer and candidates[0].size > longer[0].size and longer[0].level == 0:
        longer = []
    return max(longer or candidates, key=lambda block: block.size, default=None)


def title_text(title: Block, front: Sequence[Block]) -> str:
    """A title in capitals may be centred over several lines."""
    text = title.text
    for block in front[front.index(title) + 1 :]:
        is_more = text.isupper() and block.text.isupper() and block.size == title.size
        if not (is_more and block.count_words > 2 and _may_be_title(f"{text} {block.text}")):
            break
        text += f" {block.text}"
    return _LABEL.sub("", text).strip("*\u2217\u2020 ")


def _may_be_title(text: str) -> bool:
    run_in = run_in_heading(text)
    return (
        len(text) <= LONGEST_TITLE
        and 2 * sum(map(str.isalpha, text)) > len(text)
        and not (heading_kind(text) or is_notice(text) or _NOT_A_TITLE.search(text))
        and not (run_in and run_in[0] in ("aside", "abstract"))
    )
