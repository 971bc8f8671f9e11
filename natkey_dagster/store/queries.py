"""The named SQL in `sql/`, which lies inside an installed package and beside a checked-out one."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
SQL = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"


def query(name: str) -> str:
    return (SQL / f"{name}.sql").read_text(encoding="utf-8")
