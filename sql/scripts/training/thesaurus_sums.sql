-- One value, which changes with the names, trees or rules of any vocabulary. It may also change with
-- DuckDB's version, which costs only time.
select
    hash(
        (select sum(hash(concept_terms)) from concept_terms),
        (select sum(hash(concept_relations)) from concept_relations),
        (select sum(hash(tree_numbers)) from tree_numbers),
        (select sum(hash(allowable_qualifiers)) from allowable_qualifiers)
    ) as digest;
