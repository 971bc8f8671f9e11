"""Which wiki a dump is of, and what a wiki's dumps say of its language and namespaces."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from urllib.parse import urlsplit

from xxhash import xxh3_64_hexdigest

from natkey_dagster.dumps.export import Site, read_site
from natkey_dagster.dumps.names import parse_name
from natkey_dagster.errors import InputError, UnconfirmedError
from natkey_dagster.histories.dump import dialect_of
from natkey_dagster.store.home import Home
from natkey_dagster.store.ledger import Ledger, Load
from natkey_dagster.store.partition import checked_wiki
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.values.language import language_of


def wiki_of(paths: Sequence[Path]) -> str:
    """The wiki that the files' `dbname` and names agree on."""
    claims = {
        wiki: f"{path} has the {source} {wiki}"
        for path in paths
        for source, wiki in (("dbname", read_site(path).dbname), ("name", parse_name(path.name)[0]))
        if wiki
    }
    if len(claims) == 1:
        return checked_wiki(next(iter(claims)))
    found = "; ".join(claims.values()) or f"{paths[0]} has no dbname, and none in its name"
    raise InputError(f"Which wiki is this? {found}. Say it with --wiki, one wiki a run.")


def refuse_other_wikis(ledger: Ledger, paths: Sequence[Path], is_confirmed: bool) -> None:
    """Page ids mean other pages in another wiki, whose tables would replace this one's."""
    held = {site.dbname for site in _sites(ledger)} - {""}
    addresses = {load.delivery.base_url for load in ledger.loads} - {""}
    for path in paths if ledger.loads else ():
        site = read_site(path)
        if not (site.dbname or is_confirmed):
            _ask_if_elsewhere(path, site.base_url, ledger.wiki, addresses)
        if site.dbname in (held or {ledger.wiki}) or not site.dbname:
            continue
        said = f"{path} is a dump of {site.dbname}, and {ledger.wiki} was"
        if held:
            raise InputError(
                f"{said} read from dumps of {', '.join(sorted(held))}. "
                "Nothing was added. Name a new wiki with --wiki."
            )
        if not (is_confirmed or site.base_url in addresses):
            raise UnconfirmedError(f"{said} read from dumps without that dbname. Is it that wiki?")


def _ask_if_elsewhere(path: Path, address: str, wiki: str, addresses: set[str]) -> None:
    host, hosts = urlsplit(address).netloc, {urlsplit(each).netloc for each in addresses}
    if host and hosts and host not in hosts:
        raise UnconfirmedError(
            f"{path} is a dump of {host}, and {wiki} was read from dumps of "
            f"{', '.join(sorted(hosts))}. Is it that wiki?"
        )


def remember_site(ledger: Ledger, paths: Sequence[Path]) -> str:
    """Keep the fullest of the files' descriptions, and return its key."""
    entry = max(map(read_site, paths), key=_fullness)._asdict()
    entry["namespaces"] = sorted(entry["namespaces"].items())
    key = xxh3_64_hexdigest(ascii(entry).encode())
    ledger.sites[key] = entry
    return key


def site_of(ledger: Ledger) -> Site:
    """The fullest description of the wiki, and of those the latest."""
    return max(reversed(_sites(ledger)), key=_fullness, default=Site("", "", {}, ""))


def dialect_of_wiki(ledger: Ledger) -> Dialect:
    return dialect_of(site_of(ledger))


def dialect_versions(ledger: Ledger) -> dict[str, str]:
    site, rules = site_of(ledger), Dialect.of().templates
    return {
        "site": xxh3_64_hexdigest(ascii((site.language, site.namespaces)).encode()),
        "template rules": xxh3_64_hexdigest(rules.read_bytes()) if rules else "",
    }


def base_url_of(loads: Iterable[Load]) -> str:
    """The wiki's main page as these loads' dumps give it, or ''."""
    return max((load.delivery.base_url for load in loads), default="")


def language_of_wiki(ledger: Ledger) -> str:
    site = site_of(ledger)
    return language_of(site.dbname or ledger.wiki, site.language)


def language_versions(home: Home, ledger: Ledger) -> dict[str, str]:
    return {"language": language_of_wiki(ledger)}


def _sites(ledger: Ledger) -> list[Site]:
    by_date = sorted(ledger.loads, key=lambda load: load.delivery.date, reverse=True)
    keys = dict.fromkeys(load.delivery.site for load in by_date if load.delivery.site)
    entries = [ledger.sites[key] for key in reversed(keys)]
    return [Site(**entry)._replace(namespaces=dict(entry["namespaces"])) for entry in entries]


def _fullness(site: Site) -> tuple[bool, ...]:
    return bool(site.language), bool(site.namespaces), bool(site.dbname)
