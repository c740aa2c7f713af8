-- The latest file that covers an article replaces all that earlier files said about it.
delete from mti_output
where (pmid, load_id) not in (
    select (latest.pmid, max(latest.load_id)) from mti_output as latest
    group by latest.pmid
);
