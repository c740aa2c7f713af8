select * from current_citation_settings;
