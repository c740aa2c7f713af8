"""How large an input may be. Each limit is far above what real files need."""

import io
from typing import IO, Any

from citemesh.runtime.errors import InputError

RECORD_BYTES = 64 << 20
EXPANSION_RATIO = 200  # Real XML shrinks 10 to 30 times.
EXPANSION_ALLOWANCE_BYTES = 64 << 20  # Up to this size, any ratio is accepted.
ARCHIVE_DEPTH = 3
SHEET_CELLS = 50_000_000
SHEET_ALLOWANCE_CELLS = 5_000_000  # A larger sheet must have a value in one cell of a hundred.


def check_record_size(size: int, place: str = "a record") -> None:
    if size > RECORD_BYTES:
        raise InputError(
            f"{place} is larger than the limit of {RECORD_BYTES >> 20} MB; "
            "check that the file is what it should be, or split it"
        )


def check_expansion(packed_size: int, unpacked_size: int) -> None:
    if unpacked_size > max(EXPANSION_ALLOWANCE_BYTES, EXPANSION_RATIO * packed_size):
        raise InputError(
            f"it unpacks to more than the limit of {EXPANSION_RATIO} times its size; "
            "if you trust it, unpack it yourself"
        )


class Expanding(io.RawIOBase):
    """A decompressor's output, refused as soon as it passes the limit."""

    def __init__(self, unpacked: IO[bytes], packed_size: int) -> None:
        self._unpacked, self._packed_size, self._size = unpacked, packed_size, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self._unpacked.readinto(buffer)  # type: ignore[attr-defined]
        self._size += count
        check_expansion(self._packed_size, self._size)
        return count
