create table if not exists tree_numbers (
    descriptor_ui varchar not null,
    tree_number varchar not null
);

comment on table tree_numbers is 'One row per position of a descriptor in the MeSH trees.';
