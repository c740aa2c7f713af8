create or replace view stand_ins as
select record_id as doc_id from record_sections
where category = 'stand-in';
