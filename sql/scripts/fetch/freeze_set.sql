insert into set_members by name
select
    $1 as name, -- noqa: PRS
    $2 as chosen_by,
    pmid,
    pmcid,
    doi,
    doc_id
from articles;
