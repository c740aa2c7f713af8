"""Which relations of a scratch database are there, and which a thread is making."""

import threading
from collections.abc import Callable, Collection, Mapping


class Building:
    """Lets two connections work through the same relations, each taking what is ready."""

    def __init__(self) -> None:
        self.present: set[str] = set()
        self._claimed: set[str] = set()
        self._changed = threading.Condition()

    def add(self, name: str) -> None:
        with self._changed:
            self.present.add(name)
            self._changed.notify_all()

    def wake(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def work_through(
        self,
        needs: Mapping[str, Collection[str]],
        make: Callable[[str], None],
        is_called_off: Callable[[], bool] = bool,
    ) -> None:
        """Return once each relation is there. `needs` gives what it reads, in order of priority."""
        while name := self._claim(needs, is_called_off):
            try:
                make(name)
                self.add(name)
            finally:
                self._claimed.discard(name)
                self.wake()

    def _claim(
        self, needs: Mapping[str, Collection[str]], is_called_off: Callable[[], bool]
    ) -> str | None:
        with self._changed:
            while not is_called_off() and (missing := [n for n in needs if n not in self.present]):
                for name in missing:
                    if name not in self._claimed and self.present.issuperset(needs[name]):
                        self._claimed.add(name)
                        return name
                self._changed.wait()
        return None
