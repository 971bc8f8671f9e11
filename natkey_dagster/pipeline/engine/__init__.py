"""Which work is stale, and running it on workers."""
