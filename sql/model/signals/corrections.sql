-- One row per finalist. Every column but its keys and fold is an input of the second ranker.
create or replace view second_signals as
select
    finalists.*,
    context_coverage.* exclude (doc_id, label_id),
    company.* exclude (doc_id, label_id),
    name_coverage.* exclude (doc_id, label_id),
    label_corrections.correction,
    company.mean_company / finalists.prior as company_lift
from finalists
left join label_corrections using (fold, label_id)
left join name_coverage using (doc_id, label_id)
left join context_coverage using (doc_id, label_id)
left join company using (doc_id, label_id);
