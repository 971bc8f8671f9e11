"""A home's tables and keys in formats that other tools read, one module a format."""
