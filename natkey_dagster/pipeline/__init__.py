"""The work behind each asset: read from a home, compute, write back. No Dagster here."""
