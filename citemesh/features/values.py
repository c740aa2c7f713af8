"""The rows of one family, checked and in the variant that its label asks for."""

import re

from citemesh.runtime.errors import QueryError
from citemesh.features.errors import FeatureError
from citemesh.features.families import Family, built_in_families
from citemesh.store import sql_files
from citemesh.store.sealed import SealedDatabase

_WHOLE_NUMBER = re.compile(r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?")
_OTHER_NUMBER = re.compile(r"FLOAT|DOUBLE|BOOLEAN|DECIMAL.*\d\)")


def column_types(scratch: SealedDatabase, family: Family, as_view: bool = False) -> dict[str, str]:
    """Build the family's relation, and insist on its shape."""
    try:
        scratch.build(family.name, as_views=as_view and family.name in built_in_families())
    except QueryError as error:
        raise FeatureError(f"the SQL of {family.name} fails ({error}); mend it") from None
    described = scratch.rows("describe from query_table(?)", [family.name])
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
    if family.name not in built_in_families():
        _check_own(scratch, family.name, types)
    return types


def is_count(types: dict[str, str]) -> bool:
    return bool(_WHOLE_NUMBER.fullmatch(types["value"]))


def rows_query(family: Family) -> str:
    """A query of (doc_id, feature, value), whose repeats add up. Its parameter is the name."""
    script = sql_files.script("features/rows_by_part" if family.by_part else "model/documents/family_values")
    return sql_files.subquery(script)


def _check_own(scratch: SealedDatabase, name: str, types: dict[str, str]) -> None:
    if not _WHOLE_NUMBER.fullmatch(types["doc_id"]):
        raise FeatureError(f"{name} yields doc_id as {types['doc_id']}; yield documents.doc_id")
    if not is_count(types) and not _OTHER_NUMBER.fullmatch(types["value"]):
        raise FeatureError(f"{name} yields value as {types['value']}; yield a number, such as 1")
    if re.search(r"\]$|^STRUCT|^MAP", types["feature"]):
        raise FeatureError(f"{name} yields feature as {types['feature']}; unnest it to one a row")
    scratch.build("documents")
    [(count_strays, count_unbounded)] = scratch.rows(
        sql_files.script("features/faulty_rows"), [name]
    )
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
