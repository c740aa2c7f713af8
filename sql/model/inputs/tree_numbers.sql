select * from tree_numbers
where current_vocabulary() = 'MeSH';
