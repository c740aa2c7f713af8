"""Faults that have an HTTP status of their own. Workers raise them too."""

import logging
import traceback

from citemesh.runtime.errors import CitemeshError
from citemesh.runtime.files import is_disk_full

_log = logging.getLogger(__name__)


class NoProjectError(CitemeshError):
    """No model is served under that name."""

    def __str__(self) -> str:
        return f"Project '{self.args[0]}' not found"


class BusyError(CitemeshError):
    """The queue is full."""


def reported(error: Exception) -> CitemeshError:
    """Log where an unforeseen fault happened, but not its message, which may quote a text."""
    if isinstance(error, CitemeshError):
        return error
    if is_disk_full(error):
        return CitemeshError("the server's disk is full; free some space and try again")
    frames = "".join(traceback.format_tb(error.__traceback__))
    _log.error("error: a request failed with %s\n%s", type(error).__name__, frames)
    return CitemeshError(f"the request failed with {type(error).__name__}; see the server's log")
