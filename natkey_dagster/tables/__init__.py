"""The Table type and its readers: wikitext, HTML, CSV, JSON Lines and data frames."""
