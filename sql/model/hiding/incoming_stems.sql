create or replace table incoming_stems as
select whole_incoming_stems.* from whole_incoming_stems
inner join hidden_evidence using (doc_id)
where not hidden_evidence.lacks_citers;
