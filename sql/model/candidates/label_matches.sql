-- One row per document and label that its title or abstract names.
create or replace table label_matches as
select
    descriptor_matches.doc_id,
    labels.label_id,
    count_if(descriptor_matches.part = 'title')::float as title_matches,
    count_if(descriptor_matches.part = 'abstract')::float as abstract_matches,
    count_if(not descriptor_matches.is_nested)::float as whole_matches,
    min(descriptor_matches.position)::float as first_position,
    max(descriptor_matches.position)::float as last_position,
    max(descriptor_matches.count_words)::float as longest_match,
    max(descriptor_matches.is_preferred::integer + descriptor_matches.is_synonym::integer)::float
        as name_closeness,
    max(phrase_statistics.share_right) as phrase_share_right
from descriptor_matches
inner join labels using (descriptor_ui)
inner join scored_documents using (doc_id)
left join phrase_statistics using (fold, label_id, phrase_key)
where descriptor_matches.part != 'body'
group by descriptor_matches.doc_id, labels.label_id;
