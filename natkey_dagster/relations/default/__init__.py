"""The default model: evidence from the graph and a table corpus, weighed by boosted trees."""
