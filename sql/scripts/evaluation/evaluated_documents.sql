-- One row per selected document: who indexed it, and whether the model was trained on it.
select
    doc_id,
    -- Since April 2022 NLM indexes by machine. Agreeing with a machine is another task.
    case when lower(indexing_method) in ('automated', 'curated') then 'machine' else 'human' end
        as indexed_by,
    coalesce(
        pmid in (select training_documents.pmid from training_documents)
        or (pmid is null and pmcid in (select training_documents.pmcid from training_documents))
        or (pmid is null and doi in (select training_documents.doi from training_documents))
        -- Unrelated notes can share a title, so equal text counts only with an abstract or no PMID.
        or (
            (abstract is not null or pmid is null)
            and if($1, exact_text_key(title, abstract), text_key)
            in (select training_documents.text_key from training_documents)
        )
        -- The keys in a model of format 1, for which $1 is true, miss a copy that is not exact.
        or (
            $1 and pmid is null
            and title_key(title)
            in (select title_key(trained.title) from training_documents as trained)
        ),
        false
    ) as is_training_document
from documents
semi join selected_documents using (doc_id);
