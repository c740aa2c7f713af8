create or replace macro citers_profile(doc_ids, roll_up := false) as table
    select * from mesh_profile((
        select list(distinct citations.citing_id) from citations
        where coalesce(citations.cited_id, citations.cited_pmid) in (select unnest(doc_ids))
    ), roll_up := roll_up);

comment on macro table citers_profile is -- noqa: PRS
'The `mesh_profile` of the papers that cite any of a list of doc_ids or PMIDs.';
