update loaded_concepts set vocabulary = getvariable('new_name')
where load_id = getvariable('load_id') and vocabulary != getvariable('new_name');

update concept_terms set source = getvariable('new_name')
where load_id = getvariable('load_id') and source != getvariable('new_name');

update concept_relations set source = getvariable('new_name')
where load_id = getvariable('load_id') and source != getvariable('new_name');
