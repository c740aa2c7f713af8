-- One row per training document: what is hidden of it. New texts often lack a journal, a year,
-- references, a body, citing articles, a separate title or an abstract, so the model must learn to
-- do without. Digits of text_key decide: a fifth are bare text, and further tenths lack one thing.
-- Each other file here stands in for the input of its name, and reads that as `whole_NAME`.
create or replace table hidden_evidence as
select
    doc_id,
    text_key // 100 % 100 as lot,
    lot < 20 as is_bare,
    lot < 30 as lacks_citers,
    lot < 20 or lot >= 90 as lacks_body,
    lot < 5 and abstract is not null as lacks_title,
    lot in (5, 6, 30) and title is not null as lacks_abstract
from whole_documents;
