create or replace table authors as
select * exclude (affiliations) from record_authors;
