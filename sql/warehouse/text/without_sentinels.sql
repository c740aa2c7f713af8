create or replace macro without_sentinels(marked_text) as
replace(replace(marked_text, chr(64976), ''), chr(64977), '');

comment on macro without_sentinels is -- noqa: PRS
'Stored text as the article printed it.';
