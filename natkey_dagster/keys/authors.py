"""The paper's ground truth, labelled by Bornemann et al., fetched from their repository."""

import hashlib
from pathlib import Path

import httpx

from natkey_dagster.atomic import write_atomically
from natkey_dagster.dumps import web
from natkey_dagster.progress import say

FILE = "ground_truth_tables_sti.json"
URL = (
    "https://raw.githubusercontent.com/HPI-Information-Systems/sti/"
    f"5e4d5e0c3d46fe4fe9d8b1c078131ea614050fe7/resources/{FILE}"
)
SHA256 = "6042c6574146f98ec4e1e96a0033d3e1d7e804e5b14690a19b079071e584c2b4"


def fetch_ground_truth(folder: Path, url: str = URL, sha256: str = SHA256) -> Path:
    """The file in `folder`, fetched unless it is there already. Only the right bytes are kept."""
    path = folder / FILE
    if path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == sha256:
        return path
    say(f"Fetching {url}. Its authors state no licence for it.")
    with httpx.Client(follow_redirects=True, timeout=60) as client:
        content = web.get(client, url)
    if (found := hashlib.sha256(content).hexdigest()) != sha256:
        raise web.FetchError(f"{url} has the SHA-256 {found}, not {sha256}. It was not kept.")
    write_atomically(path, content)
    return path
