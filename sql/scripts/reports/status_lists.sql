-- One row: what `citemesh status` shows below its counts. A list is null if it would be empty.
select
    exists(
        select 1 from stored_statistics
        anti join statistics_state using (sources)
    ) as are_statistics_stale,
    (
        select list(vocabularies order by count_documents desc, vocabulary asc) from vocabularies
    ) as vocabularies,
    (select list(rejections order by load_id desc, locator asc) from rejections) as rejections,
    (select list(clashes order by clashes) from clashes) as clashes,
    (
        select list(unresolved_headings order by count_documents desc, name asc)
        from unresolved_headings
    ) as unresolved_headings;
