insert into citation_pairs by name
select
    citing_pmid,
    cited_pmid,
    getvariable('first_load_id') + file_no as load_id
from incoming_citation_pair;
