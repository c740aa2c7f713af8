-- One row, which changes when a file adds to the names, trees or rules of any vocabulary.
select
    (select count(*) from concept_terms) as count_terms,
    (select count(*) from concept_relations) as count_relations,
    (select count(*) from tree_numbers) as count_tree_numbers,
    (select count(*) from descriptor_qualifiers) as count_qualifiers;
