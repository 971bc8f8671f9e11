"""Dumps on their way into a home: fetching, arrivals and loading."""
