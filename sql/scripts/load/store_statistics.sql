truncate stored_statistics;
truncate stored_term_profile;
truncate stored_idf;

insert into stored_term_profile
select * from corpus_term_profile;

insert into stored_statistics
select
    sources,
    (select coalesce(max(records.record_id), -1) from records) as last_record_id
from statistics_state;

-- So that the section weights are not counted again.
set variable stored_statistics = true; -- noqa: PRS

insert into stored_idf
select
    term,
    any_value(idf) as idf,
    any_value(is_kept) as is_kept
from combined_tf_idf(true, 'none', ['synonym'])
group by term
order by term;
