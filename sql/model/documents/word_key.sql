-- Equal for a word and its plural, but not for all the words of one stem.
create or replace macro word_key(term) as
regexp_replace(plain_spelling(term), '(ies|es|s|y|e)$', ''); -- noqa: PRS
