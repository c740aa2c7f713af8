-- New texts often lack a journal, a year, references or a separate title. Hiding each from some
-- training documents teaches the model to do without. Digits of text_key decide which.
update documents
set journal = null, journal_id = null, year = null
where text_key // 100 % 100 < 20;

delete from citations
where citing_id in (
    select documents.doc_id from documents
    where documents.text_key // 100 % 100 < 20
);

update tokens
set part = 'abstract'
where part = 'title' and doc_id in (
    select documents.doc_id from documents
    where documents.text_key // 100 % 100 < 5 and documents.abstract is not null
);
