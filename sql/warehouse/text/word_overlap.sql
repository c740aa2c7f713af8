create or replace macro word_overlap(some_words, other_words) as
case
    when len(some_words) > 0 and len(other_words) > 0
        then len(list_intersect(some_words, other_words)) / least(len(some_words), len(other_words))
end;

comment on macro word_overlap is -- noqa: PRS
'The share of the shorter list of distinct words that the other has too. Null if one has none.';
