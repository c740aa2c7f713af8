select * from concept_relations
where source = current_vocabulary();
