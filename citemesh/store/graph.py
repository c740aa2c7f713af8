"""Named results that are made from each other, by SQL or by Python."""

from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from citemesh.store.parsing import names_read, parse_definition
from citemesh.store.sql_files import Definitions


@dataclass(frozen=True)
class Computed:
    """What Python makes. It declares what it reads, where SQL is parsed for that."""

    reads: tuple[str, ...]


@dataclass(frozen=True)
class Step(Computed):
    """The function is called with the values of `reads`, and can reach nothing else."""

    function: Callable[..., Any]


type Graph = Mapping[str, str | Computed]  # A string is an SQL file's text.


def reads(graph: Graph, name: str) -> tuple[str, ...]:
    """Nothing for a name that the graph does not define."""
    match graph.get(name):
        case str(sql):
            return query_reads(graph, parse_definition(sql).query)
        case Computed(names):
            return names
    return ()


def query_reads(graph: Graph, query: str) -> tuple[str, ...]:
    names = names_read(query)
    macros = (
        name
        for name in names.functions
        if isinstance(sql := graph.get(name), str) and parse_definition(sql).kind == "macro"
    )
    return tuple(sorted({*names.tables, *macros}))


def needed(graph: Graph, names: Iterable[str], given: Container[str] = ()) -> list[str]:
    """These and all that they are made from, each after what it reads.

    What is `given` is listed, but needs nothing.
    """
    order: list[str] = []
    seen: set[str] = set()

    def visit(name: str) -> None:
        if name not in seen:
            seen.add(name)
            for read in () if name in given else reads(graph, name):
                visit(read)
            order.append(name)

    for name in names:
        visit(name)
    return order


def in_creation_order(definitions: Definitions, names: Iterable[str]) -> list[str]:
    """The SQL that creates these relations and what they need."""
    return [definitions[name] for name in needed(definitions, names) if name in definitions]
