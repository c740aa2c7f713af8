insert into record_clashes by name
select
    contested_claims.*,
    coalesce(
        title_key(record_texts.title), text_key(record_texts.title, record_texts.abstract)
    ) as work_key
from contested_claims
inner join record_texts using (record_id)
semi join different_pairs
    on
        contested_claims.record_id = different_pairs.record_id
        and contested_claims.holder_id = different_pairs.other_id;
