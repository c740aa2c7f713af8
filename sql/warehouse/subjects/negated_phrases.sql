create or replace view negated_phrases as
with found as (
    select
        doc_id,
        unnest(regexp_extract_all(
            lower(concat_ws('. ', title, abstract)),
            '[^.;:()]*\b(were|was|are|been) (excluded|ineligible|ruled out'
            || '|not (eligible|enrolled|recruited|included|studied))\b'
            || '(( from( \w+){1,3})? (if|when)\b[^.;]*)?'
            || '|[^.;:()]*\b(were|was|are|is) (an |the )?exclusion criteri(a|on)\b'
            || '|\b(exclusion criteri(a|on)|exclusions (were|included)|excluding'
            || '|except (for )?(those|patients) w(ith|ho)|did not (enroll?|recruit|include)'
            || '|(we|study|trial|that|which) excluded)\b[^.;)]*|\bafter (the )?exclusion of[^.;),]*'
            || '|\b(without|free of|free from|no (known |prior )?(history|evidence|signs?) of'
            || '|negative for|did not have|were not|denie[ds])( [\w-]+){1,3}|\bnon-\w+'
            || '|\b((had|was|were|showed|revealed|with) no|none had)( [\w-]+,?){1,5}'
        )) as phrase
    from documents
)

select
    doc_id,
    phrase,
    case
        when
            regexp_matches(
                phrase, 'exclu[ds]|eligible|ruled out|not (enrol|recruit|include|studied)|^except'
            )
            then 'exclusion'
        else 'negation'
    end as kind
from found
-- A drug that "had no effect on sleep" was still tested on sleep.
where
    kind = 'exclusion'
    or not regexp_matches(
        phrase, ' no (\w+ )?(effect|differ|change|signif|correl|associat|influen|relation)'
    );

comment on view negated_phrases is
'One row per stretch of a title or abstract that says what was excluded, or was not there.';
