-- Counting reads the whole corpus. So it waits until there are contexts and a thesaurus to weigh
-- them with, and in a large corpus until a quarter of the words are new.
select
    not (select statistics_state.is_current from statistics_state)
    and exists (from concept_terms)
    and exists (
        from record_markers
        semi join record_references
            on
                record_markers.record_id = record_references.record_id
                and record_references.cited_id is not null
    )
    and (
        select
            sum(count_words) < 2e6
            or 4 * sum(count_words) filter (
                where record_id > (select coalesce(max(last_record_id), -1) from stored_statistics)
            ) >= sum(count_words)
        from record_paragraphs
    ) as is_due;
