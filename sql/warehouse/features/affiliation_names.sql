-- Whole affiliations seldom recur, so each is cut at its commas: department, institution, town.
create or replace view affiliation_names as
with pieces as (
    select
        doc_id,
        unnest(regexp_split_to_array(regexp_replace(affiliation, '\S+@\S+', '', 'g'), '[,;]'))
            as piece
    from affiliations
)

select distinct
    doc_id,
    array_to_string(split_words(piece), ' ') as feature,
    1 as value
from pieces
where regexp_matches(piece, '\pL');

comment on view affiliation_names is 'Departments, institutions and places of the authors.';
