"""Base noun phrases, from the part-of-speech tags of TextBlob's Brill-lexicon tagger."""

import threading

import polars as pl

from citemesh.features.errors import FeatureError

_MARKER = r"\x{FDD0}[^\x{FDD1}]*\x{FDD1}"
_WORD_OR_SIGN = r"[\pL\pN\pM]+(?:-[\pL\pN\pM]+)*|[^\s\pL\pN\pM]"
# Over words that each begin with their class: modifiers and nouns, up to the last noun.
_PHRASE = r"(?: [MN]\S+)* N\S+"
_TAGGER = threading.Lock()  # Another thread would use its lexicon while that is half loaded.


def annotate(paragraphs: pl.DataFrame) -> pl.DataFrame:
    """doc_id, part, paragraph_id, phrase (in lower case)."""
    paragraphs = paragraphs.cast({"part": pl.String}).filter(pl.col("part") != "body")
    text = pl.col("marked_text").str.replace_all(_MARKER, " . ")
    words = paragraphs.select(text.str.extract_all(_WORD_OR_SIGN)).to_series()
    distinct = words.explode().drop_nulls().unique()
    with _TAGGER:
        classed = pl.Series(_classed(distinct.to_list()), dtype=pl.String)
    tagged = words.list.eval(pl.element().replace_strict(distinct, classed, return_dtype=pl.String))
    phrases = tagged.list.join("").str.extract_all(_PHRASE)
    return (
        paragraphs.select("doc_id", "part", "paragraph_id", phrase=phrases)
        .explode("phrase")
        .drop_nulls("phrase")
        .with_columns(pl.col("phrase").str.replace_all(" [MN]", " ").str.strip_chars_start())
    )


def _classed(words: list[str]) -> list[str]:
    """Each word after a space and its class: N noun, M modifier, O other."""
    try:
        from textblob.en import lexicon, parser
    except ImportError:
        raise FeatureError(
            "noun phrases need a tagger; install it with `pip install textblob`"
        ) from None
    # The tagger looks at no context, so each distinct word is tagged once. Titles and sentences
    # capitalise ordinary words, which it would take for names.
    known = [word.lower() if word.istitle() and word.lower() in lexicon else word for word in words]
    classes = {"NN": "N", "FW": "N", "JJ": "M"}
    return [
        f" {classes.get(tag[:2], 'O') if word[0].isalnum() else 'O'}{word.lower()}"
        for word, tag in parser.find_tags(known)
    ]
