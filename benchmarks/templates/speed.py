"""The processor time of a whole run of a dump, with its templates and with them taken out.

python -m benchmarks.templates.speed DUMP [--repeats 3]
"""

import argparse
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from natkey_dagster.tables.compression import open_binary

TEMPLATE_PAGE = re.compile(rb"<page>\s*<title>[^<]*</title>\s*<ns>(?:10|828)</ns>.*?</page>", re.S)
COMMAND = [sys.executable, "-c", "from natkey_dagster.cli.main import main; main()", "run"]


def seconds(dump: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with tempfile.TemporaryDirectory() as home:
        subprocess.run([*COMMAND, dump, "--home", home], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with open_binary(options.dump) as stream, tempfile.TemporaryDirectory() as folder:
        whole, bare, xml = Path(folder, "whole.xml"), Path(folder, "bare.xml"), stream.read()
        whole.write_bytes(xml)
        bare.write_bytes(TEMPLATE_PAGE.sub(b"", xml))
        times = [(seconds(whole), seconds(bare)) for _ in range(options.repeats)]
    with_them, without = map(min, zip(*times, strict=True))
    print(f"{with_them:.1f} s with templates, {without:.1f} s without: {with_them / without:.2f}")


if __name__ == "__main__":
    main()
