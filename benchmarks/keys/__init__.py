"""Building the shipped key model, and measuring it."""
