"""For tests that start servers on loopback."""

import socket
import time
from contextlib import ExitStack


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
