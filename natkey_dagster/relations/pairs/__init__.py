"""The shipped model: a small network that scores every pair of a table's columns for DBpedia."""

from pathlib import Path

SHIPPED = Path(__file__).with_name("shipped") / "dbpedia.arrow"
