"""From a table and its relations to facts: entities, typed literals, and what a graph says."""
