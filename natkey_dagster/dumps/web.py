"""HTTP as Wikimedia asks for it: one request at a time, a contact, and patience."""

import os
import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from email.utils import parsedate_to_datetime
from typing import TypeVar

import httpx

from natkey_dagster.errors import InputError, NatkeyError
from natkey_dagster.progress import say

T = TypeVar("T")

ATTEMPTS = 6
MAX_WAIT = 900
"""Seconds. If a server asks for a longer pause, the fetch stops and says so."""
MAX_DOCUMENT_SIZE = 128 << 20
"""Bytes of a manifest, a listing or an answer of the API, which are held in memory."""

_PASSING_STATUSES = {408, 429, 500, 502, 503, 504}
_CONTACT = re.compile(r"\S@\S|https?://\S|User:\S")


class FetchError(NatkeyError):
    """A server did not give what was asked for."""


class MissingError(FetchError):
    """A server does not have what was asked for."""


class PassingError(FetchError):
    """A failure that another attempt may not have."""

    def __init__(self, cause: str, wait: float = 0, made_progress: bool = False) -> None:
        super().__init__(cause)
        self.wait = wait
        self.made_progress = made_progress


def user_agent(contact: str | None) -> str:
    if not contact:
        raise InputError(
            "Wikimedia asks everyone who fetches for a way to reach them. Give your email address "
            "or user page with --contact or NATKEY_CONTACT. It is sent in the User-Agent header."
        )
    if not (contact.isascii() and contact.isprintable() and _CONTACT.search(contact)):
        raise InputError(f"The contact {contact!r} must be an email address or a URL, in ASCII.")
    return f"natkey ({contact}) httpx/{httpx.__version__}"


def connect(contact: str | None) -> httpx.Client:
    headers = {"User-Agent": user_agent(contact or os.environ.get("NATKEY_CONTACT"))}
    return httpx.Client(headers=headers, follow_redirects=True, timeout=60)


@contextmanager
def request(
    client: httpx.Client,
    method: str,
    url: str,
    headers: Mapping[str, str] | None = None,
    form: Mapping[str, object] | None = None,
) -> Iterator[httpx.Response]:
    """One attempt. Yields a successful response, or a refused range, with its body unread."""
    try:
        with client.stream(method, url, headers=headers, data=form) as response:
            status = f"HTTP {response.status_code}"
            if response.status_code in _PASSING_STATUSES:
                raise PassingError(status, retry_after(response.headers))
            if response.status_code in (404, 410):
                raise MissingError(f"{url} does not exist ({status}).")
            if not response.is_success and response.status_code != 416:
                raise FetchError(f"{url} was refused ({status}).")
            yield response
    except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.TooManyRedirects) as error:
        raise FetchError(f"{url} cannot be fetched: {error}") from error
    except httpx.RequestError as error:
        raise PassingError(str(error).rstrip(".") or type(error).__name__) from error


def retrying(attempt: Callable[[], T], subject: str) -> T:
    """Repeat after passing errors, waiting as long as the server asks and longer each time."""
    failures = 0
    while True:
        try:
            return attempt()
        except PassingError as error:
            failures = 1 if error.made_progress else failures + 1
            wait = max(error.wait, 2 ** (failures - 1))
            if wait > MAX_WAIT:
                raise FetchError(f"{subject}: {error}; come back in {wait:.0f} s.") from error
            if failures == ATTEMPTS:
                raise FetchError(f"{subject}: {error}, {ATTEMPTS} times in a row.") from error
            say(f"{subject}: {error}. Trying again in {wait:.0f} s.")
            time.sleep(wait)


def retry_after(headers: httpx.Headers) -> float:
    """The seconds that a Retry-After header asks for, as a number or as a date."""
    value = headers.get("Retry-After", "").strip()
    try:
        if value.isdigit():
            return float(value)
        return parsedate_to_datetime(value).timestamp() - time.time()
    except ValueError:
        return 0


def read_body(response: httpx.Response) -> bytes:
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > MAX_DOCUMENT_SIZE:
            raise FetchError(f"{response.url} is over the limit of {MAX_DOCUMENT_SIZE >> 20} MiB.")
    return bytes(body)


def get(client: httpx.Client, url: str) -> bytes:
    def attempt() -> bytes:
        with request(client, "GET", url) as response:
            return read_body(response)

    return retrying(attempt, url)
