"""Dagster only: assets, checks, partitions, resources, jobs and sensors."""
