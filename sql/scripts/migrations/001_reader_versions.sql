alter table loads add column if not exists reader_version integer default 1;
