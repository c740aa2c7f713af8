create table if not exists record_markers (
    record_id bigint not null,
    marker_no integer not null,
    reference_no integer not null,
    paragraph_no integer not null,
    place integer not null,
    words_before integer not null
);

comment on table record_markers is
'One row per citation marker and reference that it cites. Query `citation_mentions` instead.';
comment on column record_markers.marker_no is 'Counted from 1 through the record''s text.';
comment on column record_markers.place is 'Which marker of its paragraph it is, from 1.';
comment on column record_markers.words_before is 'Within its paragraph.';
