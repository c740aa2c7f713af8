create or replace view negated_phrases as
with found as (
    select
        doc_id,
        unnest(regexp_extract_all(
            lower(concat_ws('. ', title, abstract)),
            '[^.;:()]*\b(were|was|are|been) '
            || '(excluded|ineligible|not (eligible|enrolled|recruited|included))\b'
            || '(( from( \w+){1,3})? (if|when)\b[^.;]*)?'
            || '|[^.;:()]*\b(were|was|are|is) (an |the )?exclusion criteri(a|on)\b'
            || '|\b(exclusion criteri(a|on)|excluding|except (for )?(those|patients) w(ith|ho)'
            || '|(we|study|trial|that|which) excluded)\b[^.;)]*'
            || '|\b(without|free of|free from|no (known |prior )?(history|evidence|signs?) of'
            || '|negative for|did not have|were not|denie[ds])( [\w-]+){1,3}|\bnon-\w+'
        )) as phrase
    from documents
)

select
    doc_id,
    phrase,
    case
        when regexp_matches(phrase, 'exclu[ds]|eligible|not (enrolled|recruited|included)|^except')
            then 'exclusion'
        else 'negation'
    end as kind
from found;

comment on view negated_phrases is
'One row per stretch of a title or abstract that says what was excluded, or was not there.';
