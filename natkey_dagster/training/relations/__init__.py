"""From a knowledge graph to a relation model."""
