"""The SQL files, and the order in which they depend on each other."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the SQL inside the package; a checkout keeps it beside the package.
SQL_ROOT = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"

WAREHOUSE_LAYERS = ("schema", "text", "thesaurus", "citations", "features", "analysis")

_COMMENT_OR_STRING = re.compile(r"--[^\n]*|/\*.*?\*/|'(?:[^']|'')*'", re.DOTALL)
_RELATION_OR_MACRO = re.compile(r"\b(?:from|join|into|update)\s+\"?(\w+)|(\w+)\s*\(", re.IGNORECASE)

Definitions = Mapping[str, str]  # From a relation's name to the SQL that creates it.


def read_folder(folder: Path) -> dict[str, str]:
    return {file.stem: file.read_text("utf-8") for file in sorted(folder.glob("*.sql"))}


@cache
def layer(name: str) -> Definitions:
    return read_folder(SQL_ROOT / name)


def layers(*names: str) -> dict[str, str]:
    return {relation: sql for name in names for relation, sql in layer(name).items()}


def script(path: str) -> str:
    folder, _, name = path.rpartition("/")
    return layer(folder)[name]


def subquery(query: str) -> str:
    return f"({query.strip().removesuffix(';')})"


@cache
def names_read(sql: str) -> frozenset[str]:
    """The relations and macros that a statement may use."""
    found = _RELATION_OR_MACRO.findall(_COMMENT_OR_STRING.sub(" ", sql))
    return frozenset((relation or macro).lower() for relation, macro in found)


def creation_order(definitions: Definitions, wanted: Iterable[str]) -> list[str]:
    """The wanted relations and all that they need, each after what it reads."""
    return dependency_order(wanted, lambda name: names_read(definitions[name]) & definitions.keys())


def needed_by(definitions: Definitions, statements: Iterable[str]) -> list[str]:
    """The SQL that creates what these statements read, in order."""
    read = set().union(*map(names_read, statements)) & definitions.keys()
    return [definitions[name] for name in creation_order(definitions, sorted(read))]


def dependency_order(wanted: Iterable[str], reads: Callable[[str], Iterable[str]]) -> list[str]:
    needs: dict[str, list[str]] = {}
    waiting = list(wanted)
    while waiting:
        name = waiting.pop(0)
        if name not in needs:
            needs[name] = sorted({*reads(name)} - {name})
            waiting += needs[name]
    return list(TopologicalSorter(needs).static_order())


def digest(definitions: Definitions) -> str:
    return hashlib.sha256(repr(sorted(definitions.items())).encode()).hexdigest()[:16]
