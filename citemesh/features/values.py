"""Gathering the rows of families in `feature_values`, from which every matrix is made."""

import re
from collections.abc import Iterable, Mapping
from functools import partial

import polars as pl
import pyarrow as pa

from citemesh.features.errors import FeatureError
from citemesh.features.families import Family
from citemesh.features.relations import built_in_families
from citemesh.runtime.errors import QueryError
from citemesh.store import sql_files
from citemesh.store.sealed import Relations, Script

_WHOLE_NUMBER = re.compile(r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?")
_OTHER_NUMBER = re.compile(r"FLOAT|DOUBLE|BOOLEAN|DECIMAL.*\d\)")


def feature_values(labels: Iterable[str], counts_as_binary: bool = False) -> Script:
    """family_no, doc_id, feature and value.

    With `counts_as_binary`, built-in counts are 0 or 1 unless a label says otherwise.
    """
    families = [*map(Family.of, labels)]
    reads = ("family_values", "documents", *(family.name for family in families))
    return Script(reads, partial(_gather, families, counts_as_binary))


def numbered_families(weights: Mapping[str, float]) -> pa.Table:
    """The relation `families`."""
    families = pl.DataFrame({"name": list(weights), "weight": [*map(float, weights.values())]})
    return families.with_row_index("family_no").cast({"family_no": pl.Int8}).to_arrow()


def build_family(relations: Relations, family: Family) -> None:
    """Also insists on its shape."""
    is_built_in = family.name in built_in_families()
    try:
        relations.build(family.name, as_views=is_built_in)
    except QueryError as error:
        raise FeatureError(f"{error}; mend it") from None
    if is_built_in and not family.by_part:
        return
    described = relations.database.rows("describe from query_table(?)", [family.name])
    types = {name.lower(): kind for name, kind, *_ in described}
    if missing := [name for name in ("doc_id", "feature", "value") if name not in types]:
        raise FeatureError(
            f"{family.name} yields ({', '.join(types)}) and lacks {' and '.join(missing)}; "
            "a family yields doc_id, feature and value, as in "
            "`select doc_id, term as feature, 1 as value from tokens`"
        )
    if family.by_part and "part" not in types:
        raise FeatureError(
            f"{family.name} has no column `part` to tell title from abstract; leave out :tiab"
        )
    if not is_built_in:
        _check_own(relations, family.name, types)


def _gather(families: list[Family], counts_as_binary: bool, relations: Relations) -> None:
    for number, family in enumerate(families):
        build_family(relations, family)
        is_usual = counts_as_binary and not family.values and family.name in built_in_families()
        binary = "counts" if is_usual else "all" if family.values == "binary" else "none"
        relations.append(
            "feature_values",
            "select $1::tinyint as family_no, * from family_values($2, $3, $4)",
            [number, family.name, family.by_part, binary],
        )


def _check_own(relations: Relations, name: str, types: dict[str, str]) -> None:
    if not _WHOLE_NUMBER.fullmatch(types["doc_id"]):
        raise FeatureError(f"{name} yields doc_id as {types['doc_id']}; yield documents.doc_id")
    if not any(kind.fullmatch(types["value"]) for kind in (_WHOLE_NUMBER, _OTHER_NUMBER)):
        raise FeatureError(f"{name} yields value as {types['value']}; yield a number, such as 1")
    if re.search(r"\]$|^STRUCT|^MAP", types["feature"]):
        raise FeatureError(f"{name} yields feature as {types['feature']}; unnest it to one a row")
    faults = relations.query(sql_files.script("features/faulty_rows"), [name])
    count_strays, count_unbounded = faults.row(0)
    if count_strays:
        raise FeatureError(
            f"{name} yields {count_strays:,} rows whose doc_id is none of the chosen documents'; "
            "take doc_id from `documents` or `tokens`"
        )
    if count_unbounded:
        raise FeatureError(
            f"{name} yields {count_unbounded:,} values that are infinite, NaN or beyond 1e15; "
            "guard divisions with nullif(x, 0), and scale large values"
        )
