"""What a model may look up in a warehouse about the documents that it scores."""

from typing import NamedTuple

import pyarrow as pa

from citemesh.store.handle import WarehouseHandle

IDENTIFIERS = pa.schema({"pmid": pa.int64(), "pmcid": pa.string(), "doi": pa.string()})


class Lookups(NamedTuple):
    contexts: WarehouseHandle | None = None  # The warehouse of the passages that cite them.
    cited_headings: WarehouseHandle | None = None  # The warehouse of the papers that they cite.
    # All the documents being scored. Their headings are never read, though one may cite another.
    # None in training, which reads only those of stubs, as no model can be tested on these.
    withheld: pa.Table | None = IDENTIFIERS.empty_table()
