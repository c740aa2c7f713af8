-- One row per document and known feature: sublinear tf-idf. Each family has the length of its
-- weight, and then the whole vector has length 1.
create or replace view text_vectors as
with weighted as not materialized (
    select
        doc_id,
        family_no,
        column_no,
        sign(value) * ln(1 + abs(value)) * idf as tf_idf
    from known_values
    where idf is not null
),

family_lengths as (
    select
        doc_id,
        family_no,
        sqrt(sum(tf_idf * tf_idf)) as family_length
    from weighted
    group by doc_id, family_no
),

scales as (
    select
        family_lengths.doc_id,
        family_lengths.family_no,
        families.weight / family_lengths.family_length
        / sqrt(sum(families.weight * families.weight) over (partition by family_lengths.doc_id))
            as scale
    from family_lengths
    inner join families using (family_no)
)

select
    weighted.doc_id,
    weighted.column_no,
    (weighted.tf_idf * scales.scale)::float as value
from weighted
inner join scales using (doc_id, family_no)
where weighted.column_no is not null;
