select * from concept_terms
where source = current_vocabulary();
