"""A sealed database in which feature SQL runs. It holds only the rows that the SQL may see."""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.sql_files import Definitions

# Large and read once, so storing them would only cost time.
_STREAMED = {"word_runs", "text_vectors"}
_VIEW_HEADER = re.compile(r"^create or replace view\b", re.MULTILINE)
_COMMENTS = re.compile(r"^comment on .*", re.MULTILINE | re.DOTALL)


def built_in_definitions() -> dict[str, str]:
    """All that a scratch database can build. The warehouse's own tables are not among them."""
    return sql_files.layers(*sql_files.WAREHOUSE_LAYERS[1:], "vectors", "learning", "ranking")


class Scratch(Database):
    """Builds relations on demand: inputs are copied from a warehouse, the rest come from SQL."""

    def __init__(self, definitions: Definitions) -> None:
        super().__init__()
        self.seal()
        self.definitions = definitions
        self._warehouse: Database | None = None

    def read_from(self, warehouse: Database, doc_ids: NDArray[np.int64]) -> None:
        """Choose the documents whose rows later calls of `build` copy."""
        warehouse.select(doc_ids)
        self._warehouse = warehouse

    def build(self, *names: str) -> None:
        """Make these relations and what they need, unless they are there already."""
        inputs = sql_files.layer("inputs")
        for name in self.plan(names, given=self.relations()):
            if name in inputs:
                assert self._warehouse is not None
                self.store(name, self._warehouse.arrow(inputs[name]))
            else:
                sql = _COMMENTS.sub("", self.definitions[name])
                if name not in _STREAMED:
                    sql = _VIEW_HEADER.sub("create or replace table", sql)
                self.execute(sql)

    def plan(self, names: Iterable[str], given: Iterable[str]) -> list[str]:
        """The inputs and definitions that these relations need, in order, beyond the given ones."""
        given = set(given)
        available = {**self.definitions, **dict.fromkeys(sql_files.layer("inputs"), "")}
        available |= dict.fromkeys(given, "")
        return [name for name in sql_files.creation_order(available, names) if name not in given]

    def relations(self) -> set[str]:
        return {name for (name,) in self.rows("show tables")}
