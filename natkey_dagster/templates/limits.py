"""What one call in an article may use. Past a limit it falls back, and the run goes on."""

MAX_DEPTH = 100
"""Calls within calls, as in MediaWiki."""
MAX_CHARACTERS = 2_097_152
"""In the text of a call or argument. MediaWiki allows a page that many bytes."""
MAX_STEPS = 50_000_000
"""A step is a Lua instruction or a character of text. The largest real tables take a tenth."""
STEPS_PER_NODE = 100
"""For a call, a parameter or a request from Lua, which take about as long as that many steps."""
MAX_SECONDS = 5
"""Of processor time in Lua, for work that steps miss, such as copying huge strings."""
MAX_LUA_BYTES = 80_000_000

MAX_STEPS_PER_TEMPLATE = 4 * MAX_STEPS
MAX_STEPS_PER_SOURCE = 12 * MAX_STEPS
"""For all the calls in one table. One that hits any limit counts as MAX_STEPS."""

MAX_RULE_GROWTH = 50
"""How many times longer than its arguments a rule's text may be. Nested calls can double it."""
RULE_TEXT = 10_000
"""What a rule may show beside its arguments."""
