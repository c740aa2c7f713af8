"""What queries answer, and how much work they take."""

import json

from citemesh.store import warehouse_file


def answers(warehouse, *queries):
    """The rows of each, without the views of runs, reviews and so on, which are slow to open."""
    with warehouse_file.reading(warehouse.path) as database:
        return [database.rows(query) for query in queries]


def most_rows(database, query, operators="", **tables):
    """That any operator of this kind yields."""

    def within(step):
        own = step.get("intermediate_rows", 0) * (operators in step.get("name", ""))
        return max([own, *map(within, step.get("children", step.get("operator", ())))])

    [(_, plan)] = database.rows(f"explain (analyze, format json) {query}", **tables)
    return within(json.loads(plan))
