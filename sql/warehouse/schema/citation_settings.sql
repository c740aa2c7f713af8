create table if not exists citation_settings (
    is_the_only_row boolean primary key default true check (is_the_only_row),
    window_words integer not null default 50 check (window_words >= 0),
    as_of_year integer,
    document_text enum('full', 'abstract') not null default 'full',
    section_weights enum('corpus', 'published') not null default 'corpus',
    weighting enum('none', 'section', 'distance', 'both') not null default 'both',
    combining enum('counts', 'normalised') not null default 'counts',
    count_classes integer not null default 20 check (count_classes > 0)
);

insert into citation_settings (is_the_only_row)
select true
where not exists (from citation_settings);

comment on table citation_settings is
'One row: the parameters of the citation views. What you update here stays through every ingest.';
comment on column citation_settings.window_words is
'The words of a context on each side of its marker; 0 for the whole paragraph.';
comment on column citation_settings.as_of_year is
'If set, hides the markers of articles from later or unknown years.';
comment on column citation_settings.document_text is
'A document''s own words: all of them, or only those of title and abstract.';
comment on column citation_settings.section_weights is
'Measured on this corpus, or as Aljaber et al. (2011) published them.';
comment on column citation_settings.weighting is 'What adds to the count of a context''s word.';
comment on column citation_settings.combining is
'Whether a document''s words and its contexts'' words each sum to one before they are added.';
comment on column citation_settings.count_classes is
'How many of the most frequent headings are the classes of `term_entropy`.';
