"""What a model may look up in a warehouse about the documents that it scores."""

from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

IDENTIFIERS = pa.schema({"pmid": pa.int64(), "pmcid": pa.string(), "doi": pa.string()})


class Lookups(NamedTuple):
    contexts: Path | None = None  # The warehouse of the passages that cite them.
    cited_headings: Path | None = None  # The warehouse of the papers that they cite.
    # All the documents being scored. Their headings are never read, though one may cite another.
    withheld: pa.Table = IDENTIFIERS.empty_table()
