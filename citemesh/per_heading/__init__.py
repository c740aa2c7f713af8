"""Models of one classifier per heading, as in Jimeno Yepes et al. 2015."""
