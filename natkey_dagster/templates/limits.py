"""What one call in an article may use. Past a limit it falls back, and the run goes on."""

MAX_DEPTH = 100
"""Calls within calls, as in MediaWiki."""
MAX_CHARACTERS = 2_097_152
"""In the text of a call or argument. MediaWiki allows a page that many bytes."""
MAX_STEPS = 200_000_000
"""A step is a Lua instruction, or as much other work. These take a second or two."""
STEPS_PER_NODE = 500
"""For a call, a parameter, or a request from Lua."""
STEPS_PER_CHARACTER = 4
"""Of the text that each of those gives. This bounds the memory that they can hold."""
MAX_SECONDS = 3
"""Of processor time in Lua, for work that steps miss, such as copying huge strings."""
MAX_LUA_BYTES = 80_000_000

STEPS_FOR_A_LIMIT = 2 * MAX_STEPS
"""What a call that hit any limit counts as, towards the two limits for all calls in one table."""
MAX_STEPS_PER_TEMPLATE = 3 * STEPS_FOR_A_LIMIT
MAX_STEPS_PER_SOURCE = 20 * STEPS_FOR_A_LIMIT

MAX_RULE_GROWTH = 50
"""How many times longer than its arguments a rule's text may be. Nested calls can double it."""
RULE_TEXT = 10_000
"""What a rule may show beside its arguments."""
