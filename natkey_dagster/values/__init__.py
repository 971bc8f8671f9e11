"""Numbers, units, dates and lists in a cell's text, by language and judged by column.

`cells` reads what a text may mean, `formats` and `columns` settle which meaning holds, and `typed`
joins the two. `tidy` and `frames` make a typed frame of one table. `profiles`, `alignment` and
`collection` make one dataset of many.
"""
