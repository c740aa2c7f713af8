"""The one step of tokenising that SQL cannot do."""

import pyarrow as pa
import Stemmer


def stems_of(spellings: pa.ChunkedArray) -> pa.Array:
    stemmer = Stemmer.Stemmer("english", 0)  # No cache: each word comes once.
    return pa.array(stemmer.stemWords(spellings.to_pylist()), pa.string())
