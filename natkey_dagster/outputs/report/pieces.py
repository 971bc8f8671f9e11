"""Data for the report's scripts, inside a page or in a file that they load when they need it."""

import json
from pathlib import Path


def as_json(data: object) -> str:
    """Without "<", so that no text can end the script element that holds it."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def write_piece(folder: Path, name: str, data: object) -> None:
    """A page opened from disk may not fetch data, so a piece is a script. See common.js."""
    (folder / f"{name}.js").write_bytes(f"piece({as_json(data)});\n".encode())
