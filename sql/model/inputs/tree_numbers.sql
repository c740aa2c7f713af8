select * from tree_numbers;
