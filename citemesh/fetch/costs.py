"""Rough costs of `setup`, for a user who must decide whether to start it."""

from typing import NamedTuple

from citemesh.fetch.eutils import RECORDS_PER_REQUEST
from citemesh.fetch.mesh import TYPICAL_BYTES
from citemesh.fetch.sample import COUNT_DAYS, Sample

# Per record: as in docs/results.md, rounded up. The disk includes what training needs meanwhile.
_XML_BYTES, _STORED_BYTES, _MEMORY_BYTES, _COMPUTING_SECONDS = 25_000, 25_000, 30_000, 0.003
_FIXED_DISK_BYTES, _FIXED_MEMORY_BYTES, _MAX_MEMORY_BYTES = 2e9, 1.5e9, 6e9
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
        memory_bytes=min(_FIXED_MEMORY_BYTES + sample.size * _MEMORY_BYTES, _MAX_MEMORY_BYTES),
        download_minutes=1 + round(count_requests * _SECONDS_PER_REQUEST / 60),
        computing_minutes=1 + round(sample.size * _COMPUTING_SECONDS / 60),
    )
