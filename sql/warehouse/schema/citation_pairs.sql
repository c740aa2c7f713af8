create table if not exists citation_pairs (
    citing_pmid integer not null,
    cited_pmid integer not null,
    load_id bigint not null
);

comment on table citation_pairs is
'One row per line of an iCite file, whether or not either article is in the warehouse.';
