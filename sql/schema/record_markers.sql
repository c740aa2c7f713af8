create table if not exists record_markers (
    record_id bigint not null,
    marker_no integer not null,
    reference_no integer not null
);

comment on table record_markers is
'One row per citation marker, counted through the record''s text, and reference that it cites.';
