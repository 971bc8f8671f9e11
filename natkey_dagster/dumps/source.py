"""Where a wiki's pages and revisions are on the web, and the credit that its text needs."""

import re
from dataclasses import dataclass
from functools import cache
from urllib.parse import quote

CC_BY_SA = "https://creativecommons.org/licenses/by-sa/4.0/"

_WEB_ADDRESS = re.compile(r"(https?://[a-z0-9.-]+(?::[0-9]+)?)(/[^?#]*)?(?:[?#].*)?", re.I | re.A)
_KEPT_IN_TITLES = ";:@$!*(),/"


@dataclass(frozen=True)
class Source:
    """A wiki whose dumps give no web address has no links, and URNs in place of URLs."""

    wiki: str
    site: str = ""
    main_page: str = "/"

    @staticmethod
    @cache
    def of(wiki: str, base_url: str) -> "Source":
        """The address comes from a dump, so anything but plain HTTP is dropped."""
        if match := _WEB_ADDRESS.fullmatch(base_url):
            path = quote(match[2] or "/", _KEPT_IN_TITLES + "%")
            return Source(wiki, match[1].lower(), re.sub("%(?![0-9A-Fa-f]{2})", "%25", path))
        return Source(wiki)

    @property
    def is_wikipedia(self) -> bool:
        return self.site.endswith(".wikipedia.org")

    @property
    def license(self) -> str | None:
        return CC_BY_SA if self.is_wikipedia else None

    @property
    def attribution(self) -> str:
        if self.is_wikipedia:
            return (
                f"Text by the contributors of Wikipedia ({self.site}), under CC BY-SA 4.0 "
                f"({CC_BY_SA}). Tables extracted and annotated by natkey."
            )
        name = f"{self.wiki} ({self.site})" if self.site else self.wiki
        return (
            f"Text by the contributors of {name}, under that wiki's license; Wikipedia's is "
            f"CC BY-SA 4.0 ({CC_BY_SA}). Tables extracted and annotated by natkey."
        )

    def page_url(self, title: str) -> str | None:
        name = title.replace(" ", "_")
        if self.is_wikipedia or self.main_page.startswith("/wiki/"):
            return f"{self.site}/wiki/{quote(name, _KEPT_IN_TITLES)}"
        return self._url("title", quote(name, safe=""))

    def revision_url(self, revision_id: int) -> str | None:
        """The page as that revision left it; its history there names the authors."""
        return self._url("oldid", revision_id)

    def diff_url(self, revision_id: int) -> str | None:
        return self._url("diff=prev&oldid", revision_id)

    def page_iri(self, page_id: int) -> str:
        return self._url("curid", page_id) or f"urn:natkey:page:{self.wiki}:{page_id}"

    def revision_iri(self, revision_id: int) -> str:
        return self.revision_url(revision_id) or f"urn:natkey:revision:{self.wiki}:{revision_id}"

    def _url(self, parameter: str, value: object) -> str | None:
        script = "/w/index.php" if self.is_wikipedia else self.main_page
        return f"{self.site}{script}?{parameter}={value}" if self.site else None
