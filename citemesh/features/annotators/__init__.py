"""What SQL cannot do. An annotator makes one table, which feature SQL reads like any other.

Its module offers `annotate(scratch, **learned)`. If it learns, it also offers `learn(scratch)`,
which sees the training documents and returns the named frames. A model keeps them as Parquet.
"""

from typing import NamedTuple


class Annotator(NamedTuple):
    module: str
    reads: tuple[str, ...]
    learns: tuple[str, ...] = ()


# By the table that each makes.
ANNOTATORS = {
    "noun_phrase_chunks": Annotator("noun_phrases", ("paragraphs",)),
    "sentence_roles": Annotator(
        "roles", ("sentence_clues", "abstract_sentences"), ("role_weights", "role_accuracy")
    ),
    "related_citation_votes": Annotator(
        "related_citations",
        ("pmra_weights", "documents"),
        ("related_postings", "related_terms", "related_documents"),
    ),
}
