-- New texts often lack a journal, a year, references, a body, citing articles or a separate title.
-- Hiding each from some training documents teaches the model to do without. Digits of text_key
-- decide which: a fifth are bare text, and further tenths lack one thing.
create table hidden as
select
    doc_id,
    text_key // 100 % 100 as lot,
    abstract is not null as has_abstract
from documents;

update documents
set journal = null, journal_id = null, year = null
where doc_id in (
    select hidden.doc_id from hidden
    where hidden.lot < 20
);

delete from citations
where citing_id in (
    select hidden.doc_id from hidden
    where hidden.lot < 20
);

delete from incoming_stems
where doc_id in (
    select hidden.doc_id from hidden
    where hidden.lot < 30
);

delete from tokens
where part = 'body' and doc_id in (
    select hidden.doc_id from hidden
    where hidden.lot < 20 or hidden.lot >= 90
);

update tokens
set part = 'abstract'
where part = 'title' and doc_id in (
    select hidden.doc_id from hidden
    where hidden.lot < 5 and hidden.has_abstract
);
