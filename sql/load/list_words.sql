-- Finding the new words and numbering the tokens both need each word once.
create or replace temp table batch_words as
select distinct term from incoming_words;

create or replace temp view incoming_words as
select term from batch_words;
