"""How many albums one `natkey collect` finds in the pages of musicians.

    python -m benchmarks.albums HOME [--sample 100]

HOME holds dumps/current/enwiki-musicians.xml.bz2. `--sample` prints rows beside their sources,
to be judged. They come from the third of the pages that played no part in the design.
"""

import argparse
import time
import zlib

import polars as pl

import natkey_dagster as natkey

FIELDS = ("page_title", "Title", "Release date", "Label")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home")
    parser.add_argument("--sample", type=int, default=0)
    arguments = parser.parse_args()
    with natkey.connect(arguments.home) as database:
        (family_id,) = database.sql("SELECT family_id FROM table_families LIMIT 1").fetchall()[0]
        start = time.process_time()
        rows = natkey.collect(family_id, arguments.home)
        seconds = time.process_time() - start
        whole = rows.drop_nulls(FIELDS)
        print(f"{len(rows):,} rows of {rows['table_id'].n_unique()} tables in {seconds:.1f} CPU s")
        print(f"{len(whole):,} with artist, title, release date and label")
        print(dict(whole["Release date precision"].value_counts(sort=True).iter_rows()))
        is_held_out = [zlib.crc32(title.encode()) % 3 == 0 for title in whole["page_title"]]
        sample = whole.filter(pl.Series(is_held_out)).sample(arguments.sample, seed=0)
        for row in sample.iter_rows(named=True):
            cells = database.execute(
                "SELECT text FROM table_cells WHERE is_current AND table_id = ? AND row_index = ? "
                "AND length(text) > 3 ORDER BY column_index",
                [row["table_id"], row["row_index"]],
            ).fetchall()
            found = " | ".join(str(row[name]) for name in ("section", *FIELDS))
            print(found, "<=", " | ".join(text for (text,) in cells))


if __name__ == "__main__":
    main()
