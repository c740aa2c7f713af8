-- A copy may have a section's label glued to its first word, so the words that labels are made of
-- go wherever they stand, after the spaces. So does every s, which may end a label or start a word.
-- The opening is enough to know a text by, and spares it from rare labels and notices at its end.
create or replace macro text_key(title, abstract) as
concat_ws(' ', title, abstract)
.regexp_replace('</?[a-zA-Z][\w:-]*(\s+[\w:-]+="[^"]*")*\s*/?>', '', 'g') -- noqa: PRS
.left(500).regexp_replace('&(amp|lt|gt|quot|apos|nbsp|#\w+);', '', 'g')
.strip_accents().lower().replace(' ', '').replace('s', '')
.regexp_replace('[^\pL\pN]+', '', 'g')
.regexp_replace(
    '(abtract|unlabell?ed|background|introduction|context|importance|rationale|motivation'
    || '|(objective|purpoe|aim)(of(the|thi)?(tudy|review))?|hypothei|reearch|quetion|tudy|deign'
    || '|etting|method(ology)?|material|patient|ubject|participant|intervention|reult|principal'
    || '|finding|dicuion|concluion|interpretation|ignificance|ummary|keymeage'
    || '|cae(report|preentation|decription)|ethnopharmacological|relevance)(and)?',
    '',
    'g'
)
.left(240).text_number();

comment on macro text_key is -- noqa: PRS
'From the first 240 letters of title and abstract. Equal for copies that differ in case, accents,
spacing, punctuation, tags or the usual section labels.';
