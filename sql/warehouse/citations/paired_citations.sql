create or replace view paired_citations as
select distinct
    citing.doc_id as citing_id,
    cited.doc_id as cited_id,
    citation_pairs.cited_pmid,
    case when cited.doc_id is not null then 'pmid' end as resolved_by
from documents as citing
inner join citation_pairs on citing.pmid = citation_pairs.citing_pmid
left join documents as cited on citation_pairs.cited_pmid = cited.pmid
anti join record_references
    on
        citing.references_record_id = record_references.record_id
        and citation_pairs.cited_pmid = record_references.cited_pmid;

comment on view paired_citations is
'One row per link from a document that iCite knows and the document''s own reference list lacks.';
