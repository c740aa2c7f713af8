"""The one step of tokenising that SQL cannot do."""

import pyarrow as pa
import Stemmer


def with_stems(words: pa.Table) -> pa.Table:
    """Turn distinct (term, spelling) rows into (term, stem) rows."""
    stemmer = Stemmer.Stemmer("english", 0)  # No cache: each word comes once.
    stems = stemmer.stemWords(words["spelling"].to_pylist())
    return pa.table({"term": words["term"], "stem": pa.array(stems, pa.string())})
