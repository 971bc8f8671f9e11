"""Wikitext to tables, in MediaWiki's order: scan, preprocess, table lines, then each cell."""
