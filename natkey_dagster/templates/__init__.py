"""MediaWiki's template language and Lua modules."""
