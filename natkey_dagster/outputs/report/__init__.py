"""The static HTML report.

Python writes the pages and their data. The scripts in `static` draw a table's states from what
`deltas` writes, and search what `search` writes.
"""
