"""The default model: pool candidate headings from several sources, then rank them."""
