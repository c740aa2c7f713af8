"""The user's control over which candidates are suggested."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict

import polars as pl

from citemesh.runtime.errors import InputError
from citemesh.vocabulary.current import Vocabulary

# The headings that NLM's indexers tick for any article: species, sex, age and historical period.
CHECK_TAGS = (
    *("D006801", "D000818", "D008297", "D005260", "D011247"),
    *("D007231", "D007223", "D002675", "D002648", "D000293"),
    *("D055815", "D000328", "D008875", "D000368", "D000369"),
    *("D002415", "D002417", "D002642", "D006224", "D004285"),
    *("D006168", "D051379", "D011817", "D051381", "D049690", "D049691"),
    *("D049668", "D049669", "D049670", "D049671", "D049672", "D049673", "D049674"),
)


class Choices(TypedDict, total=False):
    limit: int | None  # At most this many headings for a document.
    threshold: float | None  # The lowest score to suggest, in place of the model's cut-off.
    preset: Literal["precision", "balanced", "recall"] | None
    exclude: Iterable[str] | None  # Headings, by id or name.
    exclude_subtrees: Iterable[str] | None  # Headings or tree numbers, with all under them.
    exclude_check_tags: bool


class PredictOptions(Choices, total=False):
    explain: bool  # Add the evidence for each suggested heading.
    with_authors: bool  # Add each document's authors, as reference managers need.
    with_details: bool  # False leaves out major topics, qualifiers, types and concepts.


@dataclass(frozen=True)
class Policy:
    """Choices, worked out for one model."""

    cut_off: float
    limit: int | None = None
    left_out: list[str] = field(default_factory=list)
    new_names: dict[str, str] = field(default_factory=dict)
    explain: bool = False
    with_authors: bool = False
    detail_cut_offs: dict[str, float] = field(default_factory=dict)  # By kind.

    def without_left_out(self, headings: pl.DataFrame) -> pl.DataFrame:
        return headings.filter(~pl.col("descriptor_ui").is_in(self.left_out).fill_null(False))

    def rank(self, candidates: pl.DataFrame) -> pl.DataFrame:
        """From a model's scores to doc_id, descriptor_ui, name, score, rank and is_suggested."""
        rank = pl.int_range(1, pl.len() + 1).over("doc_id")
        is_suggested = (pl.col("score") >= self.cut_off).fill_null(False)
        if self.limit:
            is_suggested &= rank <= self.limit
        name = pl.col("name")
        if self.new_names:
            name = pl.col("descriptor_ui").replace_strict(self.new_names, default=name)
        return (
            self.without_left_out(candidates)
            .sort(
                "doc_id", "score", "descriptor_ui", descending=[False, True, False], nulls_last=True
            )
            .select(
                "doc_id",
                "descriptor_ui",
                name.alias("name"),
                "score",
                rank=rank,
                is_suggested=is_suggested,
            )
        )


def policy_for(card: dict[str, Any], vocabulary: Vocabulary, choices: PredictOptions) -> Policy:
    known = PredictOptions.__annotations__
    if unknown := choices.keys() - known.keys():
        raise TypeError(f"unknown option {min(unknown)!r}; use {', '.join(known)}")
    limit = choices.get("limit")
    if limit is not None and limit < 1:
        raise InputError(f"a limit of {limit} leaves no heading; give 1 or more")
    left_out = [*vocabulary.removed, *map(vocabulary.descriptor, _listed(choices.get("exclude")))]
    for top in _listed(choices.get("exclude_subtrees")):
        left_out += vocabulary.subtree(top)
    if choices.get("exclude_check_tags"):
        left_out += CHECK_TAGS
    extras = choices.get("explain", False), choices.get("with_authors", False)
    cut_off = _cut_off(card, choices)
    # A threshold is for headings. The details' scores lie on other scales.
    preset: Choices = {"preset": choices.get("preset")}
    learned = card.get("details", {}) if choices.get("with_details", True) else {}
    details = {kind: _cut_off(entry, preset) for kind, entry in learned.items()}
    return Policy(cut_off, limit, left_out, vocabulary.new_names, *extras, details)


def _cut_off(card: dict[str, Any], choices: Choices) -> float:
    threshold, preset = choices.get("threshold"), choices.get("preset")
    if threshold is not None:
        if preset:
            raise InputError("a threshold and a preset both set the cut-off; give only one")
        if not 0 <= threshold <= 1:
            raise InputError(f"the threshold {threshold:g} is no score; give one from 0 to 1")
        return threshold
    if preset in (None, "balanced"):
        return float(card["cut_off"])
    if preset not in ("precision", "recall"):
        raise InputError(f"there is no preset {preset!r}; use precision, balanced or recall")
    return float(card["presets"][preset]["cut_off"])


def _listed(names: Iterable[str] | None) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())
