"""What a server serves, to whom, and within which limits."""

import ipaddress
from dataclasses import dataclass, field
from pathlib import Path

from citemesh.runtime.errors import InputError

BODY_BYTES = 4 << 20
UPLOAD_BYTES = 256 << 20
REQUEST_RECORDS = 256
QUEUE_RECORDS = 1024
QUEUE_BYTES = 32 << 20
LONG_REQUESTS = 8  # Uploads, exports and calls of `learn`, at one time.
SHORTEST_TOKEN = 16


@dataclass(frozen=True)
class Settings:
    warehouse: Path
    models: tuple[Path, ...] = ()  # None given: every model beside the warehouse.
    host: str = "127.0.0.1"
    token: str | None = field(default=None, repr=False)
    allow_learn: bool = False
    count_workers: int = 1

    def __post_init__(self) -> None:
        if self.token is None and not is_loopback(self.host):
            raise InputError(
                f"other machines could reach {self.host or 'every address'}; set CITEMESH_TOKEN "
                "to a secret that they must send, or leave out --host"
            )
        if self.token is not None and len(self.token) < SHORTEST_TOKEN:
            raise InputError(
                f"the token is easy to guess; give one of {SHORTEST_TOKEN} characters or more"
            )
        names = [*map(project_id_of, self.models)]
        for name in names:
            if names.count(name) > 1:
                raise InputError(f"two models would be the project {name!r}; rename one of them")


def project_id_of(model: Path) -> str:
    return model.stem if model.is_file() else model.name


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False
