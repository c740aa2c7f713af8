"""Reading a warehouse without the views of runs, reviews and so on, which take longest to open."""

from citemesh.store import warehouse_file


def answers(warehouse, *queries):
    """The rows of each query."""
    with warehouse_file.reading(warehouse.path) as database:
        return [database.rows(query) for query in queries]
