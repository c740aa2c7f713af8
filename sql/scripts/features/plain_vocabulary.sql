-- One row per column of a plain matrix: the features of enough documents, family by family.
create or replace table vocabulary as
select
    family_no,
    feature,
    (row_number() over (order by family_no, feature) - 1)::integer as column_no
from feature_values
group by family_no, feature
having count(*) >= (select model_settings.min_documents from model_settings);
