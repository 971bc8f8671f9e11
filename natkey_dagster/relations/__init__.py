"""Relations between columns, learned from a knowledge graph through synthetic tables."""
