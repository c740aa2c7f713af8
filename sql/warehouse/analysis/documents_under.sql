create or replace macro documents_under(heading, major_only := false) as table
    select * from documents
    where doc_id in (
        select headings.doc_id from headings
        semi join subtree(heading) using (descriptor_ui)
        where headings.is_major or not major_only
    );

comment on macro table documents_under is -- noqa: PRS
'The rows of `documents` that indexers gave a heading or any heading under it.';
