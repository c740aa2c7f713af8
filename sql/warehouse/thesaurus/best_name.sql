create or replace macro best_name(concept_id, name) as
coalesce(min(case when name != concept_id or not contains(name, ':') then name end), concept_id);

comment on macro best_name is -- noqa: PRS
'Among the names that records give a concept, the first that is not its URI.';
