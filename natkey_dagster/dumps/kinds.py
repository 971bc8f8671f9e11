"""The kinds of dump that Wikimedia publishes, and where a mirror keeps each."""

from enum import StrEnum
from typing import NamedTuple

from natkey_dagster.dumps.manifest import EXPORT_MANIFEST, LEGACY_MANIFEST

WIKIMEDIA = "https://dumps.wikimedia.org"


class Kind(StrEnum):
    history = "history"
    history_7z = "history-7z"
    current = "current"
    legacy = "legacy"
    legacy_7z = "legacy-7z"
    legacy_current = "legacy-current"
    daily = "daily"


class Layout(NamedTuple):
    """A dump's files are in `<root><wiki>/<date>/<below>`."""

    root: str
    date_format: str
    manifest: str
    below: str = ""
    job: str = ""


_HISTORY, _CURRENT = "other/mediawiki_content_history/", "other/mediawiki_content_current/"
LAYOUTS = {
    Kind.history: Layout(_HISTORY, "%Y-%m-%d", EXPORT_MANIFEST, "xml/bzip2/"),
    Kind.history_7z: Layout(_HISTORY, "%Y-%m-%d", EXPORT_MANIFEST, "xml/7z/"),
    Kind.current: Layout(_CURRENT, "%Y-%m-%d", EXPORT_MANIFEST, "xml/bzip2/"),
    Kind.legacy: Layout("", "%Y%m%d", LEGACY_MANIFEST, job="metahistorybz2dump"),
    Kind.legacy_7z: Layout("", "%Y%m%d", LEGACY_MANIFEST, job="metahistory7zdump"),
    Kind.legacy_current: Layout("", "%Y%m%d", LEGACY_MANIFEST, job="articlesmultistreamdump"),
    Kind.daily: Layout("other/incr/", "%Y%m%d", "{wiki}-{date}-md5sums.txt"),
}
