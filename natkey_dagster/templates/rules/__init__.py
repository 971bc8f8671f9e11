"""Templates, rendered by the declarative rules in the TOML files here and in a user's own."""
