-- The words of a text, with one space on each side of each.
create or replace macro padded_words(text) as
(' ' || spaced_words(coalesce(text, '')) || ' ')
.replace('    ', ' ').replace('  ', ' ').replace('  ', ' '); -- noqa: PRS
