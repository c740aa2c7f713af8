select * from concept_relations
where source = 'MeSH';
