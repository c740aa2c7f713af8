create or replace view stop_words as
select
    unnest(string_split(
        'a about after all also among an and any are as at be because been before being between '
        || 'both but by can could did do does during each either for from had has have he her '
        || 'here his how however if in into is it its may might more most much must no nor not of '
        || 'on only or other our s she should since so some such than that the their them then '
        || 'there therefore these they this those through thus to upon very was we were what when '
        || 'where whereas whether which while who whom whose will with within would',
        ' '
    )) as term;

comment on view stop_words is 'One row per English function word.';
