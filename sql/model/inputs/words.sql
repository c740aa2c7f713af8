select
    term,
    stem,
    stem_key
from words;
