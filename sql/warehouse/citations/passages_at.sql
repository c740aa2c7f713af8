-- Takes the name of a relation, since a join would come only after every paragraph had been split.
-- noqa: disable=LT02
create or replace macro passages_at(marked_mentions) as table
with split as (
    select
        *,
        split_sentences(marked_text) as sentences
    from query_table(marked_mentions)
),

located as (
    select
        *,
        -- Each sentence's number, once for every marker in it.
        flatten(list_transform (
            sentences, -- noqa: PRS
            lambda sentence, number: repeat([number], count_markers(sentence))
        ))[place] as sentence_no
    from split
)

select
    * exclude (place, marked_text, sentences, sentence_no),
    split_part(split_part(marked_text, chr(64977), place), chr(64976), 2) as marker,
    trim(without_sentinels(sentences[nullif(sentence_no - 1, 0)])) as previous_sentence,
    trim(without_sentinels(sentences[sentence_no])) as sentence,
    trim(without_sentinels(sentences[sentence_no + 1])) as next_sentence,
    without_sentinels(marked_text) as paragraph
from located;

comment on macro table passages_at is -- noqa: PRS
'The passages of a named relation: rows of `citation_mentions`, with their `marked_text`.';
