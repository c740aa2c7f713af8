-- One row per document whose abstract is only sentences chosen from its body.
create or replace view stand_ins as
select doc_id from sections
where category = 'stand-in';
