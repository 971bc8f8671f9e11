"""What is counted in tables to describe their key candidates, for many tables at a time."""
