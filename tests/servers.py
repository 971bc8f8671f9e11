"""For tests that start servers on loopback."""

import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest


def free_ports(count):
    with ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [each.getsockname()[1] for each in sockets]


def wait_until(condition, seconds=120, pause=0.3):
    """The condition's first true value. While a server starts, the condition may raise."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            if value := condition():
                return value
        except Exception:
            if time.monotonic() > deadline:
                raise
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(pause)


def mediawiki_tool(shared, folder):
    """The command that works on a real MediaWiki in this folder."""
    if not Path("/usr/share/mediawiki").is_dir():
        pytest.skip("needs Debian's mediawiki package")
    return [shared / "tools/local-wiki", folder]


@contextmanager
def serving(tool):
    """The address of that wiki's API."""
    (port,) = free_ports(1)
    with subprocess.Popen([*tool, "serve", str(port)], stderr=subprocess.DEVNULL) as php:
        try:
            wait_until(lambda: socket.create_connection(("127.0.0.1", port)), pause=0.05).close()
            yield f"http://127.0.0.1:{port}/api.php"
        finally:
            php.terminate()
