-- Aljaber et al. (2011), equation 1. Base 10 reproduces their Table 4.
create or replace view term_entropy as
with shares as (
    select
        term,
        count_documents / sum(count_documents) over (partition by term) as share
    from term_classes
)

select
    term,
    sum(share * log10(1 / share)) as entropy,
    count(*) as count_classes
from shares
group by term;

comment on view term_entropy is
'One row per word of the labelled documents. A low entropy tells much about the class.';
