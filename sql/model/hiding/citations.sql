create or replace table citations as
select whole_citations.* from whole_citations
inner join hidden_evidence on whole_citations.citing_id = hidden_evidence.doc_id
where not hidden_evidence.is_bare;
