"""Numbers, units, dates and lists in a cell's text, by language and judged by column.

`cells` reads what a text may mean, `columns` settles which meaning holds, and `typed` joins the
two. `frames`, `families` and `alignment` make datasets of typed tables.
"""
