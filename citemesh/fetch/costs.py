"""Rough costs of `setup`, for a user who must decide whether to start it."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from citemesh.fetch.mesh import TYPICAL_BYTES
from citemesh.fetch.sample import Sample
from citemesh.runtime.resources import memory_bytes
from citemesh.store import articles as stored_articles
from citemesh.store.batches import count_batch_threads

SIZES = (1_000_000, 700_000, 500_000, 300_000, 200_000, 100_000, 50_000, 20_000)
TRAINING_MINUTES = 30

# Per record: as in docs/results.md, rounded up. The disk includes what training needs meanwhile.
_STORED_BYTES, _MEMORY_BYTES, _CORE_SECONDS = 25_000, 30_000, 0.006
_FIXED_DISK_BYTES, _FIXED_MEMORY_BYTES, _MAX_MEMORY_BYTES = 2e9, 1.5e9, 6e9
_USEFUL_CORES, _SLOWING_BY_SPILLS = 4, 1.75
# Assumptions: NLM's files and its speed have not been measured.
_FILE_BYTES, _BYTES_PER_SECOND = 60e6, 5e6


class Costs(NamedTuple):
    download_bytes: float
    disk_bytes: float
    memory_bytes: float
    download_minutes: int
    computing_minutes: int


def estimate(sample: Sample) -> Costs:
    download_bytes = TYPICAL_BYTES + sample.count_files * _FILE_BYTES
    wanted_bytes = min(_FIXED_MEMORY_BYTES + sample.size * _MEMORY_BYTES, _MAX_MEMORY_BYTES)
    seconds = sample.size * _CORE_SECONDS / min(count_batch_threads(), _USEFUL_CORES)
    if wanted_bytes > memory_bytes():
        seconds *= _SLOWING_BY_SPILLS
    return Costs(
        download_bytes=download_bytes,
        disk_bytes=_FIXED_DISK_BYTES + sample.size * _STORED_BYTES,
        memory_bytes=min(wanted_bytes, memory_bytes()),
        download_minutes=1 + round(download_bytes / _BYTES_PER_SECOND / 60),
        computing_minutes=1 + round(seconds / 60),
    )


def largest_affordable(sample: Sample, warehouse: Path) -> Sample:
    """Within about half an hour of training and half of the free disk, or as begun before."""
    samples = [replace(sample, size=size) for size in SIZES]
    begun = stored_articles.set_origins(warehouse)
    affordable = (
        each
        for each in samples
        if (costs := estimate(each)).computing_minutes <= 1.2 * TRAINING_MINUTES
        and costs.disk_bytes <= free_bytes(warehouse) / 2
    )
    return next((each for each in samples if each.set_name in begun), next(affordable, samples[-1]))


def free_bytes(warehouse: Path) -> int:
    place = next(folder for folder in warehouse.absolute().parents if folder.exists())
    return shutil.disk_usage(place).free
