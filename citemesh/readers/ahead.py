"""Reading in a thread of its own, so that the workers parse on while a file is committed."""

import contextlib
from collections.abc import Generator, Iterable, Iterator
from itertools import chain, repeat

from citemesh.readers.batches import Batch
from citemesh.readers.units import Unit
from citemesh.runtime.errors import InputError
from citemesh.runtime.tasks import run_tasks

_BATCHES_AHEAD = 12

# A unit, then its batches, then its failure or None.
Event = Unit | Batch | InputError | None


@contextlib.contextmanager
def read_ahead(units: Iterable[Unit]) -> Iterator[Iterator[Unit]]:
    """The same units, whose batches must be used up in turn. Reading starts at once."""
    with contextlib.closing(_events(units)) as events:
        steps = run_tasks(
            lambda _: next(events, None), repeat(None), 1, kind="background", ahead=_BATCHES_AHEAD
        )
        with contextlib.closing(steps):
            yield _units(chain([next(steps)], steps))


def _events(units: Iterable[Unit]) -> Generator[Event]:
    for unit in units:
        yield unit
        try:
            yield from unit.batches
            yield None
        except InputError as error:
            yield error


def _units(events: Iterator[Event]) -> Iterator[Unit]:
    while isinstance(unit := next(events), Unit):
        yield Unit(unit.files, _batches(events))


def _batches(events: Iterator[Event]) -> Iterator[Batch]:
    while isinstance(event := next(events), dict):
        yield event
    if isinstance(event, InputError):
        raise event
