create table own_folds as
select
    doc_id,
    fold,
    text_key
from training_documents;

-- From here on, each batch has its own.
drop table documents;
