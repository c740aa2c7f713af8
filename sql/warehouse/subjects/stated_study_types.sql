create or replace view stated_study_types as
with texts as (
    select
        doc_id,
        lower(concat_ws('. ', title, abstract)) as text
    from documents
)

select
    doc_id,
    case
        when
            regexp_matches(
                text,
                'meta-?analys|systematic (literature )?review|\bsearched\b|review\w* \w+ trials'
            )
            then 'review'
        when
            regexp_matches(
                text,
                '\b(were|we) (\w+ )?(randomi[sz]ed|randomly (assigned|allocated))'
                || '|\b(a|this|in an?) ([\w-]+,? ){0,4}randomi[sz]ed,? '
                || '([\w-]+,? ){0,5}(trial|study)\b'
            )
            then 'trial'
    end as study_type
from texts
where study_type is not null;

comment on view stated_study_types is
'One row per document that calls itself a randomised trial, or a systematic review of studies.';
