"""The shipped model: a small network that scores every pair of a table's columns for DBpedia."""
