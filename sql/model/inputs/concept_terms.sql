select * from concept_terms
where source = 'MeSH';
