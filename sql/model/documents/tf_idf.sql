-- The warehouse's view without its stored statistics, which count documents that are not here.
create or replace view tf_idf as
select * from combined_tf_idf(true, 'none', ['synonym']);
