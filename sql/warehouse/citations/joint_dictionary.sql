create or replace view joint_dictionary as
select
    document_term,
    citation_term,
    relation,
    count(*) as count_documents
from single_dictionary
group by document_term, citation_term, relation;

comment on view joint_dictionary is 'One row per pair of any document''s `single_dictionary`.';
