"""What the other tables say about a column: the containment index, references and joins."""
