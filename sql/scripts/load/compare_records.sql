-- Lists the compared_pairs that are plainly different works, as docs/reference/identity.md says.
create or replace temp table different_pairs as
with measured as (
    select
        pairs.record_id,
        pairs.other_id,
        word_overlap(one.title_words, other.title_words) as title_overlap,
        word_overlap(one.abstract_words, other.abstract_words) as abstract_overlap,
        least(len(one.title_words), len(other.title_words)) as count_title_words,
        one.load_id = other.load_id as is_one_file,
        (
            one.title_language != other.title_language
            or one.is_translated and not other.is_translated
            and other.title_language is distinct from 'English'
            or other.is_translated and not one.is_translated
            and one.title_language is distinct from 'English'
        )
        and list_has_any(one.first_author, other.first_author) is not false
        and (abs(one.year - other.year) > 1) is not true
        and (one.has_english_abstract and other.has_english_abstract) is not true
            as may_be_translation
    from compared_pairs as pairs
    inner join described_records as one on pairs.record_id = one.record_id
    inner join described_records as other on pairs.other_id = other.record_id
)

select distinct
    record_id,
    other_id
from measured
where
    may_be_translation is not true
    and case
        when abstract_overlap is not null
            then
                abstract_overlap < 0.5
                and (title_overlap < 0.8 or count_title_words < 2) is not false
        else title_overlap <= 0.5 and (count_title_words >= 2 or is_one_file)
    end;
