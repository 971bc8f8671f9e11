"""Which columns refer to the keys of other tables: the containment index and its joins."""
