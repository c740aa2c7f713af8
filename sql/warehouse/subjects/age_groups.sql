-- NLM's definitions. Its indexers give a person of 80 or more both of the last two.
create or replace view age_groups as
select * from (
    values
        ('D007231', 'Infant, Newborn', 0, 1 / 12, 0),
        ('D007223', 'Infant', 1 / 12, 2, 0),
        ('D002675', 'Child, Preschool', 2, 6, 0),
        ('D002648', 'Child', 6, 13, 0),
        ('D000293', 'Adolescent', 13, 19, 0),
        ('D055815', 'Young Adult', 19, 25, 2009),
        ('D000328', 'Adult', 19, 45, 0),
        ('D008875', 'Middle Aged', 45, 65, 0),
        ('D000368', 'Aged', 65, 130, 0),
        ('D000369', 'Aged, 80 and over', 80, 130, 1987)
) as defined (descriptor_ui, name, from_years, below_years, first_year);

comment on view age_groups is 'One row per MeSH age group, with the ages that it covers.';
comment on column age_groups.first_year is 'Before this year, indexers did not have it.';
