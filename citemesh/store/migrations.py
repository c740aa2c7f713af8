"""The numbered steps in sql/scripts/migrations, which bring a warehouse's tables up to date.

A writer runs them. A reader cannot, so it gets views that show the tables as the steps will leave
them. docs/how-to/change-a-format.md says how to write a step.
"""

import re
from collections.abc import Collection, Iterable

from citemesh.store import sql_files
from citemesh.store.database import Database, quoted
from citemesh.store.graph import in_creation_order
from citemesh.store.parsing import parse_definition

_COLUMN_CHANGE = re.compile(
    r"^alter table (?P<widened>\w+)\s+add column if not exists (?P<added>\w+)\s+(?P<type>[^;]+?)"
    r"(?:\s+default\s+(?P<default>[^;]+))?;"
    r"|^update (?P<updated>\w+)\s+set\s+(?P<column>\w+) = (?P<value>[^;]+);",
    re.MULTILINE,
)


def steps() -> sql_files.Definitions:
    """By name, in the order of their numbers."""
    return sql_files.folder("scripts/migrations")


def apply(database: Database, names: Iterable[str], definitions: sql_files.Definitions) -> None:
    """In the caller's transaction. A step may use the tables and macros of `definitions`."""
    for name in names:
        words = set(re.findall(r"\w+", steps()[name])) & definitions.keys()
        used = [
            word for word in sorted(words) if parse_definition(definitions[word]).kind != "view"
        ]
        for definition in in_creation_order(definitions, used):
            database.execute(definition)
        database.execute(steps()[name])


def previews(database: Database, names: Iterable[str], tables: Collection[str]) -> dict[str, str]:
    """For each stored table whose columns these steps add or fill, the view to put before it."""
    catalog = quoted(database.value("select current_database()"))
    queries: dict[str, str] = {}
    for name in names:
        for change in _COLUMN_CHANGE.finditer(steps()[name]):
            if (table := change["widened"] or change["updated"]) not in tables:
                continue  # It will be made empty, with all its columns.
            if change["widened"]:
                columns = (
                    f"*, ({change['default'] or 'null'})::{change['type']} as {change['added']}"
                )
            else:
                columns = f"* replace ({change['value']} as {change['column']})"
            former = queries.get(table, f"from {catalog}.main.{table}")
            queries[table] = f"select {columns} from ({former}) as {table}"
    return {table: f"create view {table} as {query}" for table, query in queries.items()}
