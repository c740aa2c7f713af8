-- One row per explained heading that its text plainly calls for, with what the text states.
create or replace view statement_evidence as
select
    explained.doc_id,
    label_id,
    case
        when explained.descriptor_ui = 'D000818' then 'animals only'
        when explained.descriptor_ui = 'D008297' then 'male subjects only'
        when explained.descriptor_ui = 'D005260' then 'female subjects only'
        else 'the age “' || min(stated_ages.phrase) || '”'
    end as statement
from explained
inner join stated_labels using (doc_id, label_id)
left join age_groups using (descriptor_ui)
left join stated_ages
    on
        explained.doc_id = stated_ages.doc_id
        and stated_ages.is_exact
        and age_groups.below_years > stated_ages.from_years
        and age_groups.from_years <= stated_ages.to_years
where stated_labels.applies
group by explained.doc_id, label_id, explained.descriptor_ui;
