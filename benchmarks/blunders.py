"""How often suggestions for the test documents of "Modern" hold each kind of blunder.

Each kind is judged by the indexers' headings and by patterns of its own here, not by the views that
the model reads.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import Stemmer

import citemesh

_AGES = {
    "Infant, Newborn": (0, 0),
    "Infant": (1, 1),
    "Child, Preschool": (2, 5),
    "Child": (6, 12),
    "Adolescent": (13, 18),
    "Young Adult": (19, 24),
    "Adult": (19, 44),
    "Middle Aged": (45, 64),
    "Aged": (65, 200),
    "Aged, 80 and over": (80, 200),
}
_SPECIES = ("Animals", "Humans", "Mice", "Rats")
_SEXES = {"Male": r"\b(males?|m[ae]n|boys?)\b", "Female": r"\b(females?|wom[ae]n|girls?)\b"}
_DOCUMENTS = """
    select
        pmid,
        concat_ws('. ', title, abstract) as text,
        list_contains(publication_types, 'Randomized Controlled Trial') as is_trial,
        list(descriptors.name) as gold
    from documents
    inner join headings using (doc_id)
    inner join descriptors using (descriptor_ui)
    where list_contains(?, pmid)
    group by all
"""
_ANCESTORS = "select distinct descriptor_ui, ancestor_ui from heading_ancestors"
_stem = Stemmer.Stemmer("english").stemWord


def count_blunders(warehouse: citemesh.Warehouse, predictions: Path) -> dict[str, str]:
    """For each kind, "blunders of cases", from a file that `predict --format jsonl` wrote."""
    lines = map(json.loads, predictions.read_text("utf-8").splitlines())
    suggested = {line["pmid"]: {h["ui"]: h["name"] for h in line["headings"]} for line in lines}
    above = {pair for pair in warehouse.sql(_ANCESTORS).rows() if pair[0] != pair[1]}
    cases, blunders, right, total = Counter(), Counter(), 0, 0
    for pmid, text, is_trial, gold in warehouse.sql(_DOCUMENTS, [[*suggested]]).rows():
        for kind, is_blunder in _cases(text.lower(), is_trial, {*gold}, suggested[pmid], above):
            cases[kind] += 1
            blunders[kind] += is_blunder
        right += len({*gold} & {*suggested[pmid].values()})
        total += len(gold) + len(suggested[pmid])
    counts = {kind: f"{blunders[kind]:,} of {cases[kind]:,}" for kind in sorted(cases)}
    return counts | {"Micro-F": f"{2 * right / total:.3f}"}


def _cases(
    text: str, is_trial: bool, gold: set[str], by_id: dict[str, str], above: set[tuple[str, str]]
) -> Iterator[tuple[str, bool]]:
    suggested = {*by_id.values()}
    wrong = suggested - gold
    named = {sex for sex, pattern in _SEXES.items() if re.search(pattern, text)}
    if len(named) == 1 and named == gold & _SEXES.keys():
        yield "The other sex, where the text and the indexers have one", bool(wrong & {*_SEXES})
    if "Humans" in gold and len(ages := {*re.findall(r"\b(\d+)-year-old", text)}) == 1:
        age = int(ages.pop())
        groups = {name for name, (low, high) in _AGES.items() if low <= age <= high} & gold
        is_off = not groups <= suggested or bool(wrong & {*_AGES})
        yield "An age group wrong or missed, for one stated age", is_off
    if "Animals" in gold and "Humans" not in gold:
        yield "Humans or a human age, on animal work", bool(wrong & {"Humans", *_AGES})
    if is_trial:
        yield "Trials as Topic, on a trial", any("Trials as Topic" in name for name in wrong)

    excluding = [s for s in re.split(r"[.;] ", text) if re.search(r"\bexclu(ded|sion|ding)", s)]
    inside = {*map(_stem, re.findall(r"\w+", " ".join(excluding)))}
    elsewhere = text
    for sentence in excluding:
        elsewhere = elsewhere.replace(sentence, "")
    inside -= {*map(_stem, re.findall(r"\w+", elsewhere))}
    if excluding:
        names = [{*map(_stem, re.findall(r"\w+", name.lower()))} for name in wrong]
        yield "Named only where something is excluded", any(name <= inside for name in names)

    words = {word.removesuffix("s") for word in re.findall(r"\w+", text)}
    stems = {*map(_stem, re.findall(r"\w+", text))}
    for ui, name in by_id.items():
        is_beside = any((other, ui) in above for other in by_id)
        # NLM's rules call for Animals beside Mice, so a wrong one is an error of another kind.
        what = "A check tag" if name in {*_AGES, *_SPECIES} else "Any other heading"
        yield f"{what} wrong, and beside a narrower suggestion", is_beside and name in wrong
        word = name.lower()
        by_stem = word.isalpha() and word.removesuffix("s") not in words and _stem(word) in stems
        yield "Wrong, and in the text by its stem only", by_stem and name in wrong
