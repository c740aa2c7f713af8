"""Each document beside its record in the input, for the writers that hand records back whole."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, repeat
from typing import Any

from citemesh.model.predictions import Predictions
from citemesh.readers.archives import unpacked
from citemesh.readers.batches import to_batch
from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.formats import detect_format
from citemesh.readers.sources import Source, decompressed, find_sources
from citemesh.writers.formats import Inputs

# The records of a chunk as they stand, or None for a format that cannot be handed back.
type Take[Original] = Callable[[Format, Chunk], Iterable[Original] | None]


def with_originals[Original](
    batches: Iterable[Predictions], inputs: Inputs, take: Take[Original]
) -> Iterator[tuple[dict[str, Any], Original | None]]:
    fields = ("pmcid", "abstract", "year", "journal", "authors")
    documents = [record for batch in batches for record in batch.records(*fields)]
    originals: Iterable[Original | None] = _originals(inputs, take)
    if any(path.exists() and not (path.is_file() or path.is_dir()) for path in inputs.paths):
        inputs.notify("a pipe is read once, so records were rebuilt; give files to keep them whole")
        originals = ()
    return zip(documents, chain(originals, repeat(None)), strict=False)


def _originals[Original](inputs: Inputs, take: Take[Original]) -> Iterator[Original | None]:
    options = dataclasses.replace(inputs.options, with_labels=False)
    paths = [path.expanduser() for path in inputs.paths]
    for source in unpacked(find_sources(path for path in paths if path.is_file() or path.is_dir())):
        assert isinstance(source, Source)  # Prediction has refused a damaged one.
        context = Context(source.file_name, options, source.may_be_prose)
        with source.open_raw() as raw:
            head, stream = decompressed(raw)
            format_ = detect_format(head, context)
            for chunk in format_.split(stream, context):
                if (taken := take(format_, chunk)) is not None:
                    yield from taken
                else:
                    batch = to_batch((0, item) for item in format_.parse(chunk, context))
                    yield from repeat(None, len(batch.get("record", ())))


def author_names(document: dict[str, Any]) -> list[str]:
    """As "Curie, Marie", for a record that must be rebuilt."""
    return [
        ", ".join(filter(None, [author["last_name"], author["fore_name"] or author["initials"]]))
        for author in document["authors"] or ()
    ]
