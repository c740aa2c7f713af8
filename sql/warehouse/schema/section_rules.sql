create table if not exists section_rules (
    pattern varchar not null,
    kind enum(
        'abstract', 'introduction', 'methods', 'experiments', 'results', 'discussion',
        'conclusion', 'future work', 'other'
    ) not null,
    priority integer not null default 0,
    is_built_in boolean not null default false
);

-- This file runs again at every upgrade, which renews the built-in rules and keeps the user's.
delete from section_rules
where is_built_in;

insert into section_rules by name
select
    unnest(built_in.patterns) as pattern,
    built_in.kind,
    built_in.priority,
    true as is_built_in
from (
    values
        (10, 'other', ['supporting information%', 'supplementary%material%', 'additional %']),
        (20, 'results', ['%result%', '%findings', '%case report%', '%case presentation%', 'cases']),
        (30, 'discussion', ['%discussion%', '%limitations', 'comment', 'interpretation']),
        (40, 'conclusion', ['%conclusion%', '%concluding%', '%summary', '%final remarks%']),
        (50, 'future work', ['%future%', '%outlook%', '%perspectives', '%open questions%']),
        (60, 'methods', ['%method%', '%materials', 'subjects%', '%study design%']),
        (60, 'methods', ['%implementation', '%statistical analys%', '%data collection%']),
        (60, 'methods', ['%protocol', '%participants']),
        (70, 'experiments', ['%experimental', '%experiments', '%experiment _']),
        (70, 'experiments', ['%experimental proc%', '%experimental se%', '%experimental design%']),
        (80, 'introduction', ['%introduction%', 'intro', '%background%', '%related work%'])
) as built_in (priority, kind, patterns);

comment on table section_rules is
'One row per rule that gives a body section its kind. Add your own: they come first, and stay.';
comment on column section_rules.pattern is
'A LIKE pattern for the whole heading or sec-type, in any case, such as %cohort%.';
comment on column section_rules.priority is 'Of the rules that match a heading, the lowest wins.';
