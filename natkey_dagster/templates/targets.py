"""What the head of a call names: a variable, a parser function, a module or a page."""

from functools import lru_cache
from typing import NamedTuple

from natkey_dagster.templates.frames import SPACE, Function
from natkey_dagster.templates.functions import FUNCTIONS, VARIABLES, unsupported
from natkey_dagster.templates.language import english_name
from natkey_dagster.templates.rules.rules import Rule, Rules, spaced
from natkey_dagster.templates.titles import MODULES, TEMPLATES, Namespaces, Title

INVOKE = "#invoke"
_MODIFIERS = ("safesubst", "subst", "msg", "raw")


class Target(NamedTuple):
    name: str
    """As the canonical text of a call writes it."""
    subject: str
    """What its fallbacks are counted under: a canonical title, or a function's name."""
    title: Title | None = None
    """The page to transclude, or the module to invoke."""
    function: Function | None = None
    first: str | None = None
    """What follows a function's colon."""
    rule: Rule | None = None
    rule_argument: str = ""
    """What the rule has as argument 0."""

    @property
    def is_invocation(self) -> bool:
        return self.title is not None and self.first is not None


class Targets:
    """Knows nothing of which pages the wiki has."""

    def __init__(self, language: str, namespaces: Namespaces, rules: Rules) -> None:
        self._language, self._namespaces, self._rules = language, namespaces, rules
        self.of = lru_cache(maxsize=10_000)(self._of)

    def _of(self, head: str, has_parts: bool = True) -> Target | None:
        """None for a head that names nothing. MediaWiki shows such a call as it is written."""
        name = head.strip(SPACE)
        prefix, colon, rest = name.partition(":")
        if colon and english_name(prefix, self._language).lower() in _MODIFIERS:
            name = rest.strip(SPACE)
            prefix, colon, rest = name.partition(":")
        if colon and (function := self.function(prefix, rest.strip(SPACE))):
            return function
        if not has_parts and (variable := VARIABLES.get(english_name(name, self._language))):
            return Target(name, name, function=variable)
        title = self._namespaces.title(name, TEMPLATES)
        return title and self.page(title)

    def page(self, title: Title) -> Target:
        if title.namespace == TEMPLATES:
            rule, argument = self._rules.find(title.text)
            return Target(title.text, title.canonical, title, None, None, rule, argument)
        name = self._namespaces.full_text(title)
        return Target(name if title.namespace else f":{name}", title.canonical, title)

    def function(self, written: str, first: str) -> Target | None:
        name = english_name(written, self._language)
        shown = f"{written}:{first}"
        if name.lower() == INVOKE and (module := self._namespaces.title(f"Module:{first}")):
            title = Title(MODULES, module.text)
            return Target(spaced(shown), title.canonical, title, first=first)
        rule = self._rules.by_name.get(f"{written.lower()}:")
        function = FUNCTIONS.get(name) or FUNCTIONS.get(name.lower())
        if function or rule or (name[:1] == "#" and name[1:].replace("-", "").isalpha()):
            return Target(shown, name.lower(), None, function or unsupported, first, rule, written)
        return None

    def with_module_rule(self, target: Target, function: str) -> Target:
        """A module's function has the rule of the template of both names, or of the module's."""
        module = spaced(target.first or "")
        rule, argument = self._rules.find(module)
        if function not in ("", "main") and not (rule and rule.starts_line):
            rule, argument = self._rules.find(spaced(f"{module} {function}"))
        return target._replace(rule=rule, rule_argument=argument)
