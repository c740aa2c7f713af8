"""What `--features` names."""

import difflib
import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from citemesh.features.errors import FeatureError
from citemesh.features.own_sql import OwnSql
from citemesh.features.relations import built_in_families
from citemesh.runtime.locations import StrPath

# The default model's families, and the length of each in its text vector.
DEFAULT_FAMILIES = {
    "stems": 1.0,
    "stem_bigrams": 0.6,
    "title_stems": 0.5,
    "matched_descriptors": 0.7,
    "journal": 0.2,
}

FeatureNames = StrPath | Iterable[StrPath]

_OWN_WEIGHT = 0.5
_SUFFIXED = re.compile(r"(.*?)((?::\s*[\w.]+\s*)*)", re.DOTALL)


class Family(NamedTuple):
    """A relation and how it is read. Its label is written like `unigrams:tiab:tf`."""

    name: str
    by_part: bool = False
    values: str = ""  # "binary", "tf", or "" for the learner's usual choice.

    @classmethod
    def of(cls, label: str) -> Family:
        name, *suffixes = label.split(":")
        return cls(name, "tiab" in suffixes, next((s for s in suffixes if s != "tiab"), ""))

    @property
    def label(self) -> str:
        return ":".join(filter(None, [self.name, "tiab" * self.by_part, self.values]))


def choose_families(own: OwnSql, features: FeatureNames) -> dict[str, float]:
    """Families by label, with their weights in the default model.

    The `features` are names of families or of the user's views, or paths of .sql files.
    """
    weights: dict[str, float] = {}
    for entry in entries(features):
        found = _SUFFIXED.fullmatch(entry)
        assert found
        source, name = found[1].strip(), found[1].strip().lower().replace("-", "_")
        if entry.lower() == "default":
            weights |= DEFAULT_FAMILIES
            continue
        if source.lower().endswith(".sql"):
            name = own.add_file(source)
        elif name not in built_in_families():
            name = own.add_relation(source) or _unknown(source)
        family, weight = Family(name), DEFAULT_FAMILIES.get(name, _OWN_WEIGHT)
        for suffix in found[2].lower().replace(":", " ").split():
            if suffix == "tiab":
                family = family._replace(by_part=True)
            elif suffix in ("binary", "tf") and not family.values:
                family = family._replace(values=suffix)
            elif re.fullmatch(r"\d*\.?\d+", suffix) and float(suffix):
                weight = float(suffix)
            else:
                raise FeatureError(
                    f"--features {entry!r} has the suffix :{suffix}; a family takes :tiab, "
                    "one of :binary and :tf, and a weight above 0 such as :0.5"
                )
        weights[family.label] = weight
    if not 0 < len(weights) <= 100:
        raise FeatureError("--features takes 1 to 100 families; `citemesh features` lists them")
    return weights


def entries(features: FeatureNames) -> list[str]:
    if isinstance(features, str):
        features = features.split(",")
    listed = [features] if isinstance(features, os.PathLike) else features
    return [text for entry in listed if (text := os.fspath(entry).strip())]


def _unknown(name: str) -> str:
    close = difflib.get_close_matches(name.lower(), built_in_families(), 1)
    hint = f"did you mean {close[0]}?" if close else "`citemesh features` lists the families"
    raise FeatureError(f"{name!r} is not a feature family, a view of yours or a .sql file; {hint}")
