"""A user's own SQL, checked and made into definitions for the scratch database."""

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import pyarrow as pa

from citemesh.features.annotators import ANNOTATORS
from citemesh.features.errors import FeatureError
from citemesh.features.own_tables import lookup_list
from citemesh.indexer.settings import WRITTEN_BY_PYTHON
from citemesh.store import sql_files
from citemesh.store.database import Database, quoted
from citemesh.store.sealed import FEATURE_LAYERS, built_in_definitions, declaring, plan

_GAP = r"(?:\s|--[^\n]*\n|/\*.*?\*/)*"
_VIEW_HEADER = re.compile(
    rf"""\A{_GAP}create\s+(?:or\s+replace\s+)?(?:temp\w*\s+)?(?:view|table)\s+
    (?:if\s+not\s+exists\s+)?(?:"[^"]*"|[\w.])+\s*(?P<columns>\([^)]*\))?\s*as\b""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_TRAILING_COMMENTS = re.compile(rf";{_GAP}comment\s+on\s.*", re.IGNORECASE | re.DOTALL)


@cache
def readable_relations() -> frozenset[str]:
    """The inputs, and all that can be made from them alone."""
    inputs = sql_files.layer("inputs").keys()
    candidates = sql_files.layers(*FEATURE_LAYERS)
    stored = sql_files.layer("schema").keys() - inputs
    definitions = built_in_definitions()
    return frozenset(
        name
        for name in [*inputs, *candidates, *ANNOTATORS]
        if stored.isdisjoint(plan(definitions, [name], ready_made=stored))
    )


class OwnSql:
    def __init__(self, warehouse: Database) -> None:
        self._warehouse = warehouse
        self._built_in = {*sql_files.layers(*sql_files.WAREHOUSE_LAYERS), *built_in_definitions()}
        self._built_in |= {*WRITTEN_BY_PYTHON, "families", "training_documents", "scores"}
        self._files: dict[Path, str] = {}
        self.definitions: dict[str, str] = {}
        self.tables: dict[str, pa.Table] = {}

    def add_file(self, source: str) -> str:
        """The family's name: the file's, after `my_` where that is taken."""
        path = Path(source).expanduser()
        if not path.is_file():
            raise FeatureError(f"there is no file {path}; check the path in --features")
        if path not in self._files:
            name = re.sub(r"[^a-z0-9]+", "_", path.stem.lower()).strip("_")
            taken = {"", *self._built_in, *ANNOTATORS, *self.definitions, *self._stored()}
            while name in taken or name[0].isdigit():
                name = f"my_{name}"
            try:
                self._add_query(name, path.read_text("utf-8-sig"), str(path))
            except UnicodeDecodeError:
                raise FeatureError(f"{path} is not UTF-8 text; save it as UTF-8") from None
            self._files[path] = name
        return self._files[path]

    def add_relation(self, source: str) -> str | None:
        """Adopt a view or table that the user made in the warehouse. None if there is none."""
        name = source.lower()
        if name in self.definitions or name in self.tables:
            return name
        if name in self._built_in or name not in (stored := self._stored()):
            return None
        if not re.fullmatch(r"\w+", name):
            raise FeatureError(f"rename {source!r} with letters, digits and _ only")
        if view := stored[name]:
            self._add_query(name, view, f"the view {name}")
            return name
        self.tables[name] = lookup_list(self._warehouse, name)
        return name

    def _stored(self) -> dict[str, str | None]:
        return dict(self._warehouse.rows(sql_files.script("features/stored_definitions")))

    def _add_query(self, name: str, sql: str, shown: str) -> None:
        header = _VIEW_HEADER.match(sql)
        query = _TRAILING_COMMENTS.sub("", sql[header.end() :] if header else sql)
        parsed = json.loads(self._warehouse.value("select json_serialize_sql(?)", [query]))
        if parsed.get("error_type") == "parser":
            raise FeatureError(f"{shown} is not valid SQL ({parsed['error_message']}); mend it")
        if len(parsed.get("statements", ())) != 1:
            raise FeatureError(
                f"{shown} must hold one query, bare or as `create view`; "
                "write its steps as `with` clauses"
            )
        self.definitions[name] = ""  # Ends a cycle of views.
        nodes = list(_nodes(parsed))
        steps = {node["key"].lower() for node in nodes if {"key", "value"} <= node.keys()}
        read = {node["table_name"].lower() for node in nodes if node.get("type") == "BASE_TABLE"}
        for relation in sorted(read - steps - readable_relations()):
            if not self.add_relation(relation):
                raise _out_of_reach(shown, relation, relation in self._built_in)
        # A step may hide a relation and still read it; a function may be one of citemesh's macros.
        functions = {node["function_name"] for node in nodes if "function_name" in node}
        read = (read - steps) | ((read | functions) & readable_relations())
        columns = (header and header["columns"]) or ""
        self.definitions[name] = declaring(
            read, f"create or replace view {quoted(name)} {columns} as {query.strip()}\n"
        )


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for branch in tree:
            yield from _nodes(branch)


def _out_of_reach(shown: str, relation: str, is_built_in: bool) -> FeatureError:
    cause = (
        "is out of a feature's reach, as is all that could hold labels"
        if is_built_in
        else "does not exist"
    )
    return FeatureError(
        f"{shown} reads `{relation}`, which {cause}; "
        "`citemesh features --relations` lists what a feature may read"
    )
