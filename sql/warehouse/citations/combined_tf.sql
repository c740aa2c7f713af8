-- Aljaber et al. (2011), section 5.2. `expansion` is none, thesaurus, single or joint;
-- `relations` is a list of synonym, hypernym or both.
-- noqa: disable=LT02,LT09
create or replace macro combined_tf(with_citations, expansion, relations) as table
with by_thesaurus as ( -- noqa: ST03
    select doc_id, document_term, term, relation, count from thesaurus_expansion
),

by_single as ( -- noqa: ST03
    select doc_id, document_term, citation_term as term, relation, count from single_dictionary
),

by_joint as ( -- noqa: ST03
    select doc_id, document_term, term, relation, count from joint_expansion
),

by_none as ( -- noqa: ST03
    select 0 as doc_id, '' as document_term, '' as term, '' as relation, 0 as count
    where false
),

-- `query_table` plans only the expansion that it takes.
added_once as (
    select distinct doc_id, document_term, term, count
    from query_table(
        case
            when expansion in ('none', 'thesaurus', 'single', 'joint') then 'by_' || expansion
            else error('the expansion must be none, thesaurus, single or joint')
        end
    )
    where list_contains(relations, relation)
),

parts as (
    select doc_id, term, count as document_tf, 0 as citation_tf from term_counts
    union all
    select doc_id, term, count, 0 from added_once
    union all
    select
        doc_id,
        term,
        0,
        case settings.weighting
            when 'none' then count
            when 'section' then section_tf
            when 'distance' then distance_tf
            else section_distance_tf
        end
    from citation_tf
    cross join current_citation_settings as settings
    where with_citations
),

summed as (
    select
        doc_id,
        term,
        sum(document_tf)::double as document_tf,
        sum(citation_tf)::double as citation_tf
    from parts
    group by doc_id, term
)

select
    doc_id,
    term,
    case
        when settings.combining = 'counts' then document_tf + citation_tf
        else
            document_tf / greatest(sum(document_tf) over (partition by doc_id), 1)
            + citation_tf / greatest(sum(citation_tf) over (partition by doc_id), 1)
    end as tf,
    document_tf,
    citation_tf
from summed
cross join current_citation_settings as settings
where
    case
        when not list_has_all(['synonym', 'hypernym'], relations)
            then error('the relations must be a list of synonym, hypernym or both')
        else true
    end;

comment on macro table combined_tf is -- noqa: PRS
'One row per document and term of its text, of an expansion or of its citation contexts.';
