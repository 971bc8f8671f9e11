"""Run the template language. A call that cannot be run falls back, and the others go on."""

import re
import sys
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from natkey_dagster.errors import LimitError
from natkey_dagster.templates import brackets, failures, fallback
from natkey_dagster.templates.context import Context, Trace
from natkey_dagster.templates.failures import CallError, ExhaustedError, Failure
from natkey_dagster.templates.frames import SPACE, Arguments, Frame
from natkey_dagster.templates.limits import (
    MAX_CHARACTERS,
    MAX_DEPTH,
    STEPS_PER_CHARACTER,
    STEPS_PER_NODE,
)
from natkey_dagster.templates.parsing import parse_template
from natkey_dagster.templates.rules.rules import Rules
from natkey_dagster.templates.syntax import CallNode, Parameter, Part, Tree
from natkey_dagster.templates.tags import DELIMITER, mark_tags
from natkey_dagster.templates.targets import Target, Targets
from natkey_dagster.templates.titles import Namespaces

if TYPE_CHECKING:
    from natkey_dagster.templates.lua.sandbox import Sandbox

_BLOCK_STARTS = ("{|", ":", ";", "#", "*")
_TABLE_MARKUP = re.compile(r"(?:^|\n)[ \t]*+(?:\{\||[|!])|<t(?:able|[rdh])[\s>]")
_KEPT_CHARACTERS = 16_000_000
_PYTHON_DEPTH = 20 * MAX_DEPTH


class Outcome(NamedTuple):
    """What came of a call that an article wrote. Its text holds strip markers, but no failures."""

    text: str
    trace: Trace
    target: Target | None


class Expander:
    """Expands the calls of one wiki, each distinct call once."""

    def __init__(
        self, texts: Mapping[str, str], language: str, namespaces: Namespaces, rules: Rules
    ) -> None:
        self.context = Context(texts, language, namespaces)
        self.targets = Targets(language, namespaces, rules)
        self.article = Frame(self.expand)
        self._rules = rules
        self._tree_of = lru_cache(maxsize=2000)(lambda text: parse_template(mark_tags(text, True)))
        self._outcomes: dict[str | tuple[str, str, int], Outcome] = {}
        self._room = self._depth = 0
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _PYTHON_DEPTH))

    def outcome(self, source: str, node: CallNode | None = None) -> Outcome:
        """For one call or parameter of the article at `context.revision`, with its tags marked."""
        local = source, *self.context.revision
        found = self._outcomes.get(source) or self._outcomes.get(local)
        if found is None:
            found = self._decide(node or brackets.parse(source, keeps_sources=True))
            self._room -= len(source) + len(found.text) + 500
            if self._room < 0:
                self._outcomes, self._room = {}, _KEPT_CHARACTERS
            self._outcomes[local if found.trace.is_local else source] = found
        return found

    def flat_call_by_rule(self, source: str) -> tuple[str, Target] | None:
        """A short way to what `outcome` gives for most calls if the wiki has no templates."""
        node = brackets.flat_call(source)
        if node and (target := self.targets.of(str(node.head), bool(node.parts))) and target.title:
            given = Arguments("", node.parts, self.article, self.expand, self.context)
            if (text := self._by_rule(target, given)) is not None:
                return text, target
        return None

    def fallen_back(self, source: str) -> Outcome:
        """As `outcome`, for a call that there is no time left to run."""
        return self._decide(brackets.parse(source, keeps_sources=True), failures.LIMIT)

    def _decide(self, tree: CallNode | Tree, reason: str | None = None) -> Outcome:
        node = tree[0] if isinstance(tree, list) and len(tree) == 1 else tree
        outer = self.context.trace
        trace = self.context.trace = Trace()
        try:
            if isinstance(node, CallNode):
                text, target = self._limited(node, reason)
            else:
                text, target = self.expand(tree, self.article), None  # type: ignore[arg-type]
        except ExhaustedError:
            # Not even its fallback fits. Passed up, every call around it would try it anew.
            if self._depth < MAX_DEPTH or not isinstance(node, CallNode):
                limit = f"more than {MAX_CHARACTERS:,} characters from a template"
                raise LimitError(limit) from None
            text, target, trace.is_local = fallback.in_one_cell(node.source), None, True
        finally:
            self.context.trace = outer
        trace.fallbacks += [each[:2] for each in failures.failures_in(text)]
        return Outcome(failures.without_failures(text), trace, target)

    def _limited(self, node: CallNode, reason: str | None) -> tuple[str, Target | None]:
        try:
            # A bare frame leaves the failures in a head unsettled, for #iferror and #if to see.
            head = self.expand(node.head, Frame(self.expand))
        except (ExhaustedError, RecursionError):
            self.context.trace.start_over()
            head, reason = self.expand(node.head, self.article), failures.LIMIT
        target = self.targets.of(head, bool(node.parts))
        if target is None:
            text = self._as_written(head, node.parts, self.article)
            return fallback.in_one_cell(text) if DELIMITER in head else text, None
        try:
            return self.run(target, node.parts, self.article, reason), target
        except (ExhaustedError, RecursionError):
            self.context.trace.start_over()
            return self.run(target, node.parts, self.article, failures.LIMIT), target

    def expand(self, tree: Tree, frame: Frame) -> str:
        if isinstance(tree, str):
            return tree
        if self._depth >= MAX_DEPTH:
            raise ExhaustedError
        self._depth += 1
        try:
            texts = [node if isinstance(node, str) else self._text(node, frame) for node in tree]
        finally:
            self._depth -= 1
        if sum(map(len, texts)) > MAX_CHARACTERS:
            raise ExhaustedError
        return "".join(texts)

    def _text(self, node: CallNode | Parameter, frame: Frame) -> str:
        if isinstance(node, Parameter):
            text = self._parameter(node, frame)
        else:
            text = self._call(node, frame)
            if not node.starts_line and text.startswith(_BLOCK_STARTS):
                text = "\n" + text
        self.context.spend(STEPS_PER_NODE + STEPS_PER_CHARACTER * len(text))
        return text

    def _parameter(self, node: Parameter, frame: Frame) -> str:
        name = self.expand(node.name, frame)
        if (value := frame.get(name.strip(SPACE))) is not None:
            return value
        return "{{{" + name + "}}}" if node.default is None else self.expand(node.default, frame)

    def _call(self, node: CallNode, frame: Frame) -> str:
        if node.source and frame is self.article:
            found = self.outcome(node.source, node)
            self.context.trace.include(found.trace)
            return found.text
        head = self.expand(node.head, frame)
        target = self.targets.of(head, bool(node.parts))
        if target is None or head.lstrip(SPACE)[:6].lower() == "subst:":
            return self._as_written(head, node.parts, frame)
        return self.run(target, node.parts, frame)

    def _as_written(self, head: str, parts: Sequence[Part], frame: Frame) -> str:
        return "{{" + "|".join([head, *(self.expand(part.whole, frame) for part in parts)]) + "}}"

    def run(
        self, target: Target, parts: Sequence[Part], frame: Frame, reason: str | None = None
    ) -> str:
        """The text of a call: by a user's rule, by the wiki, by a built-in rule, or a failure.

        A table or row is kept even if a call within it fails. With `reason`, the wiki is not asked.
        """
        given = Arguments(target.first or "", parts, frame, self.expand, self.context)
        if target.is_invocation and not (frame.title and frame.title.namespace):
            target = self.targets.with_module_rule(target, given.at(1))
        fallbacks = self.context.trace.fallbacks
        earlier = len(fallbacks)
        if (
            target.rule
            and target.rule.is_own
            and (text := self._by_rule(target, given)) is not None
        ):
            return text
        if reason is None:
            try:
                text = self._by_wiki(target, given)
            except CallError as error:
                reason = error.reason
            else:
                reason = failures.shown_reason(text) if target.title else None
                if target.rule and target.rule.opens and self.context.trace.rows_reason:
                    reason = self.context.trace.rows_reason
                elif reason is None or _TABLE_MARKUP.search(text):
                    return text
        del fallbacks[earlier:]
        if (text := self._by_rule(target, given)) is not None:
            fallbacks.append((target.subject, reason))
            if text.startswith("\n|-"):
                self.context.trace.rows_reason = Failure(target.subject, reason, "").passed_on
            return text
        del fallbacks[earlier:]
        if frame is not self.article and target.subject.startswith(("#if", "#switch")):
            given = given._replace(parts=())  # The branches of a template hold no data.
        text = failures.without_failures(fallback.canonical_text(target, given))
        if frame is self.article:
            fallbacks.append((target.subject, reason))
            return text
        return Failure(target.subject, reason, text).marked

    def _by_rule(self, target: Target, given: Arguments) -> str | None:
        if target.rule is None:
            return None
        values = fallback.values_of(target, given)
        return fallback.by_rule(target, values, self._rules, self.context.language_code)

    def _by_wiki(self, target: Target, given: Arguments) -> str:
        if target.title is None:
            return (target.function or str)(given)
        title, text = self.context.follow(target.title)
        if text is None:
            is_own = title == target.title
            raise CallError(failures.MISSING if is_own else f"{failures.MISSING} {title.canonical}")
        if target.is_invocation:
            frame = Frame(self.expand, title, given.frame, given.parts[1:])
            return self._sandbox.invoke(frame, given.at(1))
        if given.frame.is_within(title):
            raise CallError(failures.LIMIT)
        return self.expand(self._tree_of(text), Frame(self.expand, title, given.frame, given.parts))

    @cached_property
    def _sandbox(self) -> "Sandbox":
        from natkey_dagster.templates.lua.sandbox import Sandbox

        return Sandbox(self)
