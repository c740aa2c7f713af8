"""Rough costs of `setup`, for a user who must decide whether to start it."""

from typing import NamedTuple

from citemesh.fetch.eutils import RECORDS_PER_REQUEST
from citemesh.fetch.mesh import TYPICAL_BYTES
from citemesh.fetch.sample import COUNT_DAYS, Sample

# Per record: sizes and times on real abstracts, rounded up since recent records are longer.
_XML_BYTES, _STORED_BYTES, _MEMORY_BYTES, _COMPUTING_SECONDS = 25_000, 15_000, 60_000, 0.005
_FIXED_DISK_BYTES, _FIXED_MEMORY_BYTES = 150e6, 1.3e9
# An assumption: NCBI's speed has not been measured.
_SECONDS_PER_REQUEST = 3


class Costs(NamedTuple):
    download_bytes: float
    disk_bytes: float
    memory_bytes: float
    download_minutes: int
    computing_minutes: int


def estimate(sample: Sample) -> Costs:
    count_requests = COUNT_DAYS + sample.size / RECORDS_PER_REQUEST
    return Costs(
        download_bytes=TYPICAL_BYTES + sample.size * _XML_BYTES,
        disk_bytes=_FIXED_DISK_BYTES + sample.size * _STORED_BYTES,
        memory_bytes=_FIXED_MEMORY_BYTES + sample.size * _MEMORY_BYTES,
        download_minutes=1 + round(count_requests * _SECONDS_PER_REQUEST / 60),
        computing_minutes=1 + round(sample.size * _COMPUTING_SECONDS / 60),
    )
