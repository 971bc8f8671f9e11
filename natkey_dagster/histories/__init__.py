"""Tables and columns matched across revisions, their schemas and their row changes."""
