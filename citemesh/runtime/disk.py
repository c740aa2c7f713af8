"""Telling a full disk from other failures."""

import re

# DuckDB, Arrow and NumPy pass on the system's words, or their own, but not always its error number.
_NO_ROOM = re.compile(
    r"no space left|enough (free )?space|file too large|quota exceeded|requested and \d+ written",
    re.IGNORECASE,
)


def is_disk_full(error: BaseException | str) -> bool:
    return bool(_NO_ROOM.search(str(error)))
