"""Choosing among the languages in which a record gives one field. MeSH is English."""

from collections.abc import Iterable

_COMMON_WORDS = frozenset(
    "the of and with for from that this these were are is by to we which between among".split()  # noqa: SIM905
)


def is_english(text: str) -> bool:
    words = text[:2000].lower().split()
    return 14 * sum(word in _COMMON_WORDS for word in words) >= len(words) > 0


def in_english(texts: Iterable[str]) -> list[str]:
    """The texts that are in English, or all if none is."""
    filled = [text for text in texts if text.strip()]
    return [*filter(is_english, filled)] or filled
