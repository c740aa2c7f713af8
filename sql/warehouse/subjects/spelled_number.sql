create or replace macro spelled_number(words) as
list_sum(list_transform(
    regexp_split_to_array(words, '[- ]'),
    lambda word: coalesce(
        try_cast(word as double),
        list_position(string_split(
            'one two three four five six seven eight nine ten eleven twelve thirteen fourteen '
            || 'fifteen sixteen seventeen eighteen nineteen', ' '
        ), word),
        10 + 10 * list_position(
            string_split('twenty thirty forty fifty sixty seventy eighty ninety', ' '), word
        )
    )
));

comment on macro spelled_number is -- noqa: PRS
'The value of a number below 100 in words, such as fifty-eight, or of any number in digits.';
