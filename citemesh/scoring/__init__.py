"""Precision, recall and F, cut-offs, and tests of significance. Each is written once."""
