create table if not exists record_references ( -- noqa: PRS
    record_id bigint not null,
    reference_no integer not null,
    pmid integer,
    pmcid varchar,
    doi varchar,
    title varchar,
    citation varchar using compression zstd,
    title_key bigint,
    cited_id bigint,
    cited_pmid integer,
    resolved_by enum('pmid', 'pmcid', 'doi', 'title', 'ambiguous')
);

comment on table record_references is
'One row per entry of a record''s reference list. Query `citations` instead.';
comment on column record_references.pmid is 'As the reference gives it.';
comment on column record_references.cited_pmid is 'The same, or else that of the document found.';
