"""Streams of revisions: export XML, downloads and the Action API."""
