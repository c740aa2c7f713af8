"""What a piece of SQL defines and what it reads, by DuckDB's own parser."""

import json
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

import duckdb

from citemesh.runtime.errors import QueryError

_HEADER = re.compile(
    r"^create (?:or replace )?(?:temp )?"
    r"(?:(?P<kind>view|table) \S+\s*(?P<columns>\([^()]*\))?\s*as\b"
    r"|macro \w+\([^()]*\) as(?P<table> table)?\b)",
    re.MULTILINE,
)
_COMMENTS = re.compile(r"^comment on .*", re.MULTILINE | re.DOTALL)


class Definition(NamedTuple):
    kind: str  # "view", "table" or "macro"; "stored" for a table that has columns and no query.
    query: str
    statement: str  # The file, less its `comment on`.


class Names(NamedTuple):
    tables: frozenset[str]
    functions: frozenset[str]
    table_functions: frozenset[str]


@lru_cache(1024)
def parse_definition(sql: str) -> Definition:
    statement = _COMMENTS.sub("", sql)
    if not (header := _HEADER.search(statement)):
        return Definition("stored", "select 1", statement)
    query = statement[header.end() :].strip().removesuffix(";")
    if header["columns"]:
        query = f"from ({query}\n) as named {header['columns']}"
    elif not header["kind"] and not header["table"]:
        query = f"select {query}"
    return Definition(header["kind"] or "macro", query, statement)


@lru_cache(1024)
def names_read(query: str) -> Names:
    """Of one query. The names of its own `with` clauses do not count."""
    with _parser().cursor() as cursor:
        [(tree,)] = cursor.execute(
            "select json_serialize_sql(?, skip_null := true, skip_empty := true)", [query]
        ).fetchall()
    parsed = json.loads(tree)
    if parsed.get("error_type") == "parser":
        raise QueryError(f"is not valid SQL ({parsed['error_message']}); mend it")
    if len(parsed.get("statements", ())) != 1:
        raise QueryError(
            "must hold one query, bare or as `create view`; write its steps as `with` clauses"
        )
    found = list(_names(parsed, frozenset()))
    return Names(*(frozenset(name for of, name in found if of == kind) for kind in Names._fields))


def _names(node: Any, steps: frozenset[str]) -> Iterator[tuple[str, str]]:
    if isinstance(node, list):
        for item in node:
            yield from _names(item, steps)
    if not isinstance(node, dict):
        return
    for step in node.get("cte_map", {}).get("map", ()):
        yield from _names(step["value"], steps)
        steps |= {step["key"].lower()}
    if table := node.get("table_name", "").lower():
        if table not in steps or "schema_name" in node:
            yield "tables", table
    elif node.get("type") == "TABLE_FUNCTION":
        yield "table_functions", node["function"]["function_name"].lower()
    elif "function_name" in node:
        yield "functions", node["function_name"].lower()
    for key, branch in node.items():
        if key == "right" and "cte_name" in node:  # Only this side of a recursion sees itself.
            yield from _names(branch, steps | {node["cte_name"].lower()})
        elif key != "cte_map":
            yield from _names(branch, steps)


@cache
def _parser() -> duckdb.DuckDBPyConnection:
    return duckdb.connect(config={"threads": 1, "enable_external_access": False})
