-- Rebuilds the vocabulary from all the editions loaded.

-- NLM numbers descriptors upwards, so a file that names no year is placed just after the latest
-- edition whose highest id it reaches.
create or replace temp table ranked_editions as
with files as (
    select
        load_id,
        max(edition) as edition,
        max(try_cast(substr(descriptor_ui, 2) as bigint)) as highest_id
    from descriptor_editions
    group by load_id
),

placed as (
    select
        files.load_id,
        files.edition is null as is_undated,
        coalesce(files.edition, max(dated.edition), 0) as edition
    from files
    left join files as dated on files.highest_id >= dated.highest_id
    group by files.load_id, files.edition
)

select
    load_id,
    row_number() over (order by edition, is_undated, load_id) as recency
from placed;

-- The name comes from the latest file, and the rest from the latest that has more than names.
create or replace temp table latest_descriptors as
select
    descriptor_editions.descriptor_ui,
    max(ranked_editions.recency) as recency,
    arg_max(descriptor_editions.load_id, ranked_editions.recency) as load_id,
    arg_max(descriptor_editions.name, ranked_editions.recency) as name,
    arg_max_null(descriptor_editions.edition, ranked_editions.recency) as edition,
    arg_max(
        descriptor_editions.rowid, (descriptor_editions.has_details, ranked_editions.recency)
    ) as details_row
from descriptor_editions
inner join ranked_editions using (load_id)
group by descriptor_editions.descriptor_ui;

create or replace temp view latest_details as
select
    latest_descriptors.*,
    details.descriptor_class,
    details.scope_note,
    details.tree_numbers,
    details.terms,
    ranked_editions.recency as details_recency
from latest_descriptors
inner join descriptor_editions as details on latest_descriptors.details_row = details.rowid
inner join ranked_editions on details.load_id = ranked_editions.load_id;

delete from mesh_descriptors
where descriptor_ui in (select latest_descriptors.descriptor_ui from latest_descriptors);

delete from tree_numbers
where descriptor_ui in (select latest_descriptors.descriptor_ui from latest_descriptors);

delete from concept_terms
where
    source = 'MeSH'
    and concept_id in (select latest_descriptors.descriptor_ui from latest_descriptors);

-- A file with most descriptors of a class retires those of that class that it lacks. An extract
-- retires none, and a list of the topical headings spares Male, Female and the place names.
insert into mesh_descriptors by name
with classes as (
    select
        descriptor_ui,
        descriptor_class,
        count(*) over (partition by descriptor_class) as class_size
    from latest_details
),

covered as (
    select
        classes.descriptor_class,
        ranked_editions.recency
    from descriptor_editions
    inner join ranked_editions using (load_id)
    inner join classes using (descriptor_ui)
    group by classes.descriptor_class, classes.class_size, ranked_editions.recency
    having 2 * count(distinct classes.descriptor_ui) > classes.class_size
)

select
    latest.descriptor_ui,
    latest.name,
    latest.descriptor_class,
    latest.scope_note,
    latest.edition,
    latest.load_id,
    not exists (
        select 1 from covered
        where
            covered.descriptor_class = latest.descriptor_class and covered.recency > latest.recency
    ) as is_current
from latest_details as latest
order by latest.descriptor_ui;

insert into tree_numbers by name
select
    descriptor_ui,
    unnest(tree_numbers) as tree_number
from latest_details
order by descriptor_ui;

-- Former names stay as terms. A term that has moved belongs to the descriptor that had it last.
insert into concept_terms by name
with listed as (
    select
        descriptor_ui,
        details_recency as recency,
        unnest(terms, max_depth := 2)
    from latest_details
    union all by name
    select
        descriptor_editions.descriptor_ui,
        ranked_editions.recency,
        descriptor_editions.name as term,
        true as is_synonym,
        false as is_permuted
    from descriptor_editions
    inner join ranked_editions using (load_id)
),

merged as (
    select
        listed.descriptor_ui as concept_id,
        listed.term,
        max(listed.recency) as recency,
        bool_or(listed.term = latest_descriptors.name) as is_preferred,
        bool_or(listed.is_synonym) as is_synonym,
        bool_and(listed.is_permuted) as is_permuted
    from listed
    inner join latest_descriptors using (descriptor_ui)
    group by listed.descriptor_ui, listed.term
)

select
    * exclude (recency),
    'MeSH' as source
from merged
qualify is_preferred or recency = max(recency) over (partition by term)
order by concept_id, term;

delete from concept_relations
where source = 'MeSH' and relation in ('parent', 'child');

insert into concept_relations by name
with current_positions as (
    select
        tree_numbers.descriptor_ui,
        tree_numbers.tree_number
    from tree_numbers
    inner join mesh_descriptors using (descriptor_ui)
    where mesh_descriptors.is_current
),

links as (
    select distinct
        children.descriptor_ui as child_ui,
        parents.descriptor_ui as parent_ui
    from current_positions as children
    inner join current_positions as parents
        on regexp_extract(children.tree_number, '^(.*)\.', 1) = parents.tree_number
    where children.descriptor_ui != parents.descriptor_ui
)

select
    'MeSH' as source,
    unnest([child_ui, parent_ui]) as concept_id,
    unnest(['parent', 'child']) as relation,
    unnest([parent_ui, child_ui]) as related_id
from links;
