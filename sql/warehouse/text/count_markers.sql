create or replace macro count_markers(marked_text) as
(strlen(marked_text) - strlen(replace(marked_text, chr(64977), ''))) // strlen(chr(64977));

comment on macro count_markers is -- noqa: PRS
'The number of citation markers in stored text.';
