"""What people take from a home: a page's changes, exports, the report, and tables to label."""
