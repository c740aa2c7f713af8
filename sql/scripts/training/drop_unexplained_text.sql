-- Finding offsets is slow, and of a body only the paragraphs that name a heading are shown.
delete from paragraphs
where part = 'body' and (doc_id, paragraph_id) not in (
    select
        descriptor_matches.doc_id,
        descriptor_matches.paragraph_id
    from descriptor_matches
    semi join explained using (doc_id, descriptor_ui)
);
