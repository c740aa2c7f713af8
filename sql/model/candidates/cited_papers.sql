-- One row per document and indexed paper that it cites.
create or replace table cited_papers as
select * from cited_training_papers
union all by name
select * exclude (cited_id, descriptor_uis) from added_papers;
