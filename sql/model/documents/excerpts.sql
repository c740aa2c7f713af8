-- One row per further text that tells what a document is about: the opening of each third of its
-- body, and the titles in its reference list. The model scores each as if it were an abstract.
create or replace view excerpts as
with placed as (
    select
        doc_id,
        paragraph_id,
        text,
        ntile(3) over (partition by doc_id order by paragraph_id) as third
    from paragraphs
    where part = 'body'
)

select
    doc_id,
    'body' as kind,
    left(string_agg(left(text, 4500), ' ' order by paragraph_id), 4500) as text
from placed
group by doc_id, third
having length(string_agg(left(text, 500))) >= 500
union all
select
    citing_id as doc_id,
    'references' as kind,
    left(string_agg(cited_title, '. ' order by reference_no), 4500) as text
from citations
group by citing_id
having count(cited_title) >= 5;
