-- One row per document and label that one of its words has often gone with.
create or replace table cue_votes as
select
    document_cues.doc_id,
    cue_statistics.label_id,
    max(cue_statistics.share) as best_cue,
    max(cue_statistics.share) filter (where document_cues.is_repeated) as best_repeated_cue,
    sum(cue_statistics.share)::float as sum_cues
from document_cues
inner join scored_documents using (doc_id)
inner join cue_statistics using (fold, column_no)
group by document_cues.doc_id, cue_statistics.label_id;
