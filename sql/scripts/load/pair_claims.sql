-- An identifier is held by the most trusted record that has a text, and among equals by the oldest.
-- Each other claimant is compared with that one. Different PMIDs never merge, so need no comparing.
create or replace temp table contested_claims as
select
    claims.record_id,
    claims.kind,
    claims.identifier,
    first_value(claims.record_id) over by_trust as holder_id
from claims
inner join records using (record_id)
inner join record_texts using (record_id)
inner join loads on records.load_id = loads.load_id
where claims.is_shared and coalesce(record_texts.title, record_texts.abstract) is not null
window
    by_trust as (
        partition by claims.kind, claims.identifier
        order by
            list_position(['medline', 'jats'], records.source_kind) asc nulls last,
            records.pmid is null,
            records.version desc,
            records.revised_at asc nulls last,
            loads.path asc,
            records.record_id asc
    )
qualify
    records.source_kind != 'medline'
    and record_texts.wording != first_value(record_texts.wording) over by_trust
    and (records.pmid = first_value(records.pmid) over by_trust) is not false;

create or replace temp table compared_pairs as
select distinct
    record_id,
    holder_id as other_id
from contested_claims;
