"""A user's own SQL, checked against a list of what it may read."""

import re
from collections.abc import Collection
from pathlib import Path

import pyarrow as pa

from citemesh.features.annotators.installed import installed_names, installed_steps
from citemesh.features.errors import FeatureError
from citemesh.features.own_tables import lookup_list
from citemesh.features.relations import feature_graph, readable_relations
from citemesh.runtime.errors import QueryError
from citemesh.runtime.locations import StrPath
from citemesh.store import sql_files
from citemesh.store.database import Database, quoted
from citemesh.store.graph import Graph
from citemesh.store.parsing import names_read

_GAP = r"(?:\s|--[^\n]*\n|/\*.*?\*/)*"
_VIEW_HEADER = re.compile(
    rf"""\A{_GAP}create\s+(?:or\s+replace\s+)?(?:temp\w*\s+)?(?:view|table)\s+
    (?:if\s+not\s+exists\s+)?(?:"[^"]*"|[\w.])+\s*(?P<columns>\([^)]*\))?\s*as\b""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_ENDING = re.compile(rf";{_GAP}(comment\s+on\s.*|--[^\n]*)?\Z", re.IGNORECASE | re.DOTALL)
# Any other could read a relation that the query does not name, or a file.
_TABLE_FUNCTIONS = {"generate_series", "json_each", "json_tree", "range", "repeat", "unnest"}


class OwnSql:
    def __init__(self, warehouse: Database, reserved: Collection[str] = ()) -> None:
        """The `reserved` names are those of the model's own relations."""
        self._warehouse = warehouse
        self._built_in = {*sql_files.warehouse("schema"), *feature_graph(), *reserved}
        self._built_in |= {*sql_files.model("labels", "records"), "families", "feature_values"}
        self._built_in |= {"doc_ids", "model_settings", "training_documents"}
        self._files: dict[Path, str] = {}
        self.definitions: dict[str, str] = {}
        self.tables: dict[str, pa.Table] = {}
        self.annotators: list[str] = []

    @property
    def graph(self) -> Graph:
        return {**installed_steps(self.annotators), **self.definitions}

    def add_file(self, source: StrPath, may_read: Collection[str] = ()) -> str:
        """Its name: the file's, after `my_` where that is taken."""
        path = Path(source).expanduser()
        if not path.is_file():
            raise FeatureError(f"there is no file {path}; check the path")
        if path not in self._files:
            name = re.sub(r"[^a-z0-9]+", "_", path.stem.lower()).strip("_")
            taken = {"", *self._built_in, *self.definitions, *self._stored(), *installed_names()}
            while name in taken or name[0].isdigit():
                name = f"my_{name}"
            try:
                self._add_query(name, path.read_text("utf-8-sig"), str(path), may_read)
            except UnicodeDecodeError:
                raise FeatureError(f"{path} is not UTF-8 text; save it as UTF-8") from None
            self._files[path] = name
        return self._files[path]

    def add_relation(self, source: str) -> str | None:
        """Adopt a view or table that the user made in the warehouse. None if there is none."""
        name = source.lower()
        if name in {*self.definitions, *self.tables, *self.annotators}:
            return name
        if name in installed_names():
            self.annotators.append(name)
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

    def _add_query(self, name: str, sql: str, shown: str, may_read: Collection[str] = ()) -> None:
        header = _VIEW_HEADER.match(sql)
        query = _ENDING.sub("", sql[header.end() :] if header else sql)
        try:
            read = names_read(query)
        except QueryError as error:
            raise FeatureError(f"{shown} {error}") from None
        self.definitions[name] = ""  # Ends a cycle of views.
        functions = read.table_functions | (read.functions & self._built_in)
        for function in sorted(functions - _TABLE_FUNCTIONS - readable_relations()):
            raise _out_of_reach(shown, function, is_built_in=True)
        for relation in sorted(read.tables - readable_relations() - {*may_read}):
            if not self.add_relation(relation):
                raise _out_of_reach(shown, relation, relation in self._built_in)
        columns = (header and header["columns"]) or ""
        self.definitions[name] = f"create table {quoted(name)} {columns} as {query.strip()}\n"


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
