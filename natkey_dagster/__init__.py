"""Natural keys, relations and row histories for the tables in Wikipedia dumps."""
