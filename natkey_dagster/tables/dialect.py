"""What differs from wiki to wiki: the names of namespaces, and the templates."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

FILE_NAMESPACE, TEMPLATE_NAMESPACE, CATEGORY_NAMESPACE = 6, 10, 14


@dataclass(frozen=True, slots=True)
class Dialect:
    """A wiki's own names. Those of Wikipedia's language editions are always known as well."""

    language: str = ""
    file_namespace: str = ""
    template_namespace: str = ""
    category_namespace: str = ""
    templates: Path | None = None
    """A TOML file of template rules that extend and override the built-in ones."""
    namespaces: frozenset[tuple[int, str]] = frozenset()
    """The number and name of each, for templates and modules."""

    @classmethod
    def of(
        cls,
        language: str = "",
        namespaces: Mapping[int, str] = {},
        templates: Path | None = None,
    ) -> "Dialect":
        """The dialect of a dump's siteinfo. `templates` defaults to $NATKEY_TEMPLATES."""
        path = templates or os.environ.get("NATKEY_TEMPLATES")
        return cls(
            language.lower(),
            namespaces.get(FILE_NAMESPACE, "").lower(),
            namespaces.get(TEMPLATE_NAMESPACE, "").lower(),
            namespaces.get(CATEGORY_NAMESPACE, "").lower(),
            Path(path).resolve() if path else None,
            frozenset(namespaces.items()),
        )
