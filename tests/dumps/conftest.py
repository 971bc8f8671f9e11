import threading
import time
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from natkey_dagster.dumps import api, web
from natkey_dagster.store.home import Home


class Handler(BaseHTTPRequestHandler):
    """Serves `files` with ranges and folder listings, after the `faults` queued for a path."""

    def do_GET(self):
        server, path = self.server, self.path.partition("?")[0]
        server.requests.append((self.command, path, self.headers))
        fault = server.faults[path].pop(0) if server.faults[path] and self.command == "GET" else ""
        body = server.files.get(path, self.listing(path))
        if isinstance(fault, tuple):
            return self.answer(*fault)
        if body is None:
            return self.answer(404)
        if fault == "corrupt":
            body = body[::-1]
        start = 0 if fault == "no ranges" else int(self.headers.get("Range", "bytes=0-")[6:-1])
        sent = 1000 if fault == "break" else None
        return self.answer(206 if start else 200, {}, body[start:], sent)

    do_HEAD = do_GET

    def listing(self, path):
        below = [name.removeprefix(path) for name in self.server.files if name.startswith(path)]
        return "".join(f'<a href="{name.split("/")[0]}/">x</a>' for name in below).encode() or None

    def answer(self, status, headers=None, body=b"", sent=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[:sent])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    """A loopback server, which is also the default mirror and API."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.files, running.faults, running.requests = {}, defaultdict(list), []
        running.url = f"http://127.0.0.1:{running.server_port}"
        monkeypatch.setenv("NATKEY_MIRROR", running.url)
        monkeypatch.setenv("NATKEY_API", f"{running.url}/api.php")
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses before retries, recorded instead of taken."""
    recorded = []
    monkeypatch.setattr(web, "time", SimpleNamespace(sleep=recorded.append, time=time.time))
    monkeypatch.setattr(api, "PAUSE", 0)
    monkeypatch.setattr(api, "SLOW", 600)
    monkeypatch.setenv("NATKEY_CONTACT", "operator@example.org")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return recorded


@pytest.fixture
def home(tmp_path):
    return Home.at(tmp_path / "home")
