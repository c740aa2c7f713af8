"""Keeping research honest: recorded runs, frozen splits, and paired comparisons."""
