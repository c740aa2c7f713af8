-- One row per document and shortlisted heading. A user's own signals read this.
create or replace table candidates as
select
    shortlist.doc_id,
    labels.descriptor_ui
from shortlist
inner join labels using (label_id);
