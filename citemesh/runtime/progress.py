"""How a long job tells its caller where it stands."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, step: str, share_done: float | None = None) -> None: ...


def silent(step: str, share_done: float | None = None) -> None:
    """The default: report nothing."""
