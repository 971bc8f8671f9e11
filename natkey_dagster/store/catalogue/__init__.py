"""Every stored dataset, declared once. Schemas, checks and documentation derive from here."""
