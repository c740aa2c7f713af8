"""Faults that a user can mend. Each message is one line: the cause, then the cure."""


class CitemeshError(Exception):
    """The base of every error that citemesh raises on purpose."""


class InputError(CitemeshError):
    """A file or an option cannot be used."""


class WarehouseError(CitemeshError):
    """The warehouse is missing, locked, foreign or lacks what the job needs."""


class QueryError(CitemeshError):
    """DuckDB refused a query."""


class ModelError(CitemeshError):
    """A model is missing, damaged or unfit for the job."""
