"""Cells that should hold an id and do not. One of them must not cost the whole file."""

from collections.abc import Iterator

from citemesh.readers.items import Notice, Record, Rejection


class OddIds:
    """Gathers what `build_record` notes in `faults`, for one notice about many records."""

    def __init__(self) -> None:
        self.faults: list[str] = []
        self._count, self._first = 0, ""

    def checked(self, record: Record, place: str) -> Record | Rejection:
        """The record just built, unless the odd id was all that it had."""
        if not self.faults:
            return record
        fault = self.faults[0]
        self.faults.clear()
        if not (record.sections or record.pmid or record.pmcid or record.doi):
            return Rejection(place, fault)
        self._count, self._first = self._count + 1, self._first or f"{place}: {fault}"
        return record

    def notices(self) -> Iterator[Notice]:
        if self._count:
            others = f", as were {self._count - 1} more" if self._count > 1 else ""
            yield Notice(f"{self._first} (the record was read without it{others})")
