-- MeSH is written in American English without accents or Greek letters. Articles often are not.
create or replace macro plain_spelling(term) as
strip_accents(term)
.replace('α', 'alpha').replace('β', 'beta').replace('γ', 'gamma') -- noqa: PRS
.replace('δ', 'delta').replace('κ', 'kappa')
.regexp_replace('(h|an|p|n|[lkcms])ae(m|d|sth|c|ol|v)', '\1e\2', 'g')
.regexp_replace('(^|f|c|rrh|pn|hom)oe(s[to]|d|t|l|a|o)', '\1e\2')
.regexp_replace('(\w{3})our(s|al|ed|ing|able)?$', '\1or\2')
.regexp_replace('(\w{4})is(ation|ations|ed|ing)$', '\1iz\2')
.regexp_replace('(\w{2}[bt])re(s?)$', '\1er\2')
.replace('sulph', 'sulf').replace('leuco', 'leuko');

comment on macro plain_spelling is
'A lower-case word in the spelling that the stemmer is given.';
