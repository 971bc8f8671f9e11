"""Lua modules: a sandbox, and the `mw` library that Scribunto gives them."""
