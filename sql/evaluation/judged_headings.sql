-- One row per document and heading that is gold, a candidate or both.
-- Reads gold (doc_id, descriptor_ui) and candidates (doc_id, descriptor_ui, rank, is_suggested).
create or replace view judged_headings as
select
    doc_id,
    descriptor_ui,
    candidates.rank,
    gold.doc_id is not null as is_gold,
    coalesce(candidates.is_suggested, false) as is_suggested
from gold
full join candidates using (doc_id, descriptor_ui);
