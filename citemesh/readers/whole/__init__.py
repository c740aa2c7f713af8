"""Whole documents: from pages and lines to blocks, and from blocks to title, abstract and body."""
