"""From key labels to a key model."""
