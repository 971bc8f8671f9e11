"""The made-up wiki that the outputs are tested on. Revision n is at hour n of 2026."""

from tests.wikis import Edit, cups, lakes, wikitable

BASE = "https://test.wikipedia.org/wiki/Main_Page"
DEPTH = "http://example.org/ontology/depth"

SCRIPT = '</script><img src=x onerror="window.ran=1">'
ODD_TITLE = f"Ödd {SCRIPT} [bold]"
FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "'=1+1"]
ODD_CELLS = [*FORMULAS, "-5", "#1", 'a "b", c\\', SCRIPT, "{{7*7}}", "\x9b31m"]


def literal(text):
    return f"<nowiki>{text.replace('<', '&lt;')}</nowiki>"


ODD_TABLE = f"== {literal(SCRIPT)} ==\n" + wikitable(
    ["#", literal("=A1"), literal(SCRIPT)],
    [(literal(text), at, literal(SCRIPT)) for at, text in enumerate(ODD_CELLS)],
)
SCORES = wikitable(["Team", "Points"], [("Owls", 3), ("Larks", 1), ("Owls", 2), ("Total", 6)])
BIRDS = wikitable(["Bird", "Bird"], [("Coot", 7), ("Grebe", 4), ("Heron", 4)])

EDITS = [
    Edit(1, 1, lakes(3), "Lakes"),
    Edit(1, 30, lakes(4), "Lakes"),
    Edit(1, 31, lakes(4).replace("10", "lol", 1), "Lakes"),
    Edit(1, 32, lakes(4), "Lakes"),
    Edit(2, 40, ODD_TABLE.replace("|| 0 ||", f"|| {literal(SCRIPT)} ||"), ODD_TITLE),
    Edit(2, 41, ODD_TABLE, ODD_TITLE),
    Edit(3, 42, SCORES, "Scores"),
    Edit(4, 43, cups(), "Cups"),
    Edit(5, 44, BIRDS, "Birds"),
    Edit(6, 45, lakes(2), "Drained lakes"),
    Edit(6, 46, "No table is left.", "Drained lakes"),
    Edit(7, 47, "It never had one.", "Prose"),
]
KEYS = {1: "0", 2: "0 local", 3: "0", 6: "0"}
"""By page. Cups and Birds keep the model's."""
