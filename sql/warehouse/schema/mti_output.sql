create table if not exists mti_output (
    load_id bigint not null,
    pmid integer not null,
    line_no bigint not null,
    name varchar not null,
    cui varchar not null,
    score double not null,
    kind varchar not null
);

comment on table mti_output is
'One row per line of output from NLM''s Medical Text Indexer. Query `mti_suggestions` instead.';
comment on column mti_output.kind is
'MH heading, CT check tag, ET entry term, HM mapped heading, SH subheading, NM substance.';
