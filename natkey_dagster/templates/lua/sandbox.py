"""Run modules in Lua 5.1, within limits.

A module sees only what `environment.lua` builds. Nothing but strings, numbers and plain tables
crosses to Python, through one function that no module can reach. Whether a call must stop is
decided here, so nothing that a module catches or changes can lift a limit.
"""

from collections.abc import Callable
from time import thread_time
from typing import TYPE_CHECKING, Any, NoReturn

from lupa import lua51

from natkey_dagster.resources import read_text
from natkey_dagster.templates.context import Revision, Trace
from natkey_dagster.templates.failures import (
    LUA_ERROR,
    MISSING,
    WIKIDATA,
    CallError,
    ExhaustedError,
    seen_part,
)
from natkey_dagster.templates.frames import Frame
from natkey_dagster.templates.limits import (
    MAX_CHARACTERS,
    MAX_LUA_BYTES,
    MAX_SECONDS,
    STEPS_PER_CHARACTER,
    STEPS_PER_NODE,
)
from natkey_dagster.templates.lua import strings
from natkey_dagster.templates.lua.requests import NOT_FOUND, Requests

if TYPE_CHECKING:
    from natkey_dagster.templates.expander import Expander

_MAX_KEPT_BYTES = 30_000_000
"""Of compiled modules and their data, between calls."""
_HEADROOM = 100_000_000
"""Beyond the limit: for garbage, and so that Lua never runs out while Python builds an answer."""
_MAX_REQUEST_BYTES = 4 * MAX_CHARACTERS
_OUT_OF_MEMORY = b"not enough memory"


class Sandbox:
    def __init__(self, expander: "Expander") -> None:
        self._context = expander.context
        self._frames: list[Frame] = []
        self._stop: BaseException | None = None
        self._timed: Trace | None = None
        self._without_item: set[int] = set()
        """The frames that were told that the page has no Wikidata item."""
        requests = Requests(expander, self._frames)
        self._answers: dict[bytes, Callable[..., Any]] = {
            **{name.encode(): getattr(requests, name) for name in dir(requests) if name[0] != "_"},
            **strings.REQUESTS,
            b"load_data": self._load_data,
            b"own_item": lambda frame: self._without_item.add(frame),
        }
        self._start()

    def _start(self) -> None:
        self._lua = lua51.LuaRuntime(
            encoding=None,
            register_eval=False,
            register_builtins=False,
            attribute_filter=_refuse,
            unpack_returned_tuples=True,
            max_memory=MAX_LUA_BYTES + _HEADROOM,
        )
        self._data: dict[str, tuple[Trace, Revision]] = {}
        caller, self._context.trace = self._context.trace, Trace()
        self._context.deadline = thread_time() + MAX_SECONDS
        self._call, self._load = self._lua.execute(
            _source(b"start"), self._answer, _source, MAX_LUA_BYTES
        )
        self._context.trace = caller

    def invoke(self, frame: Frame, function: str) -> str:
        """Call a function of the module whose frame this is."""
        count = len(self._frames)
        if not count and self._timed is not self._context.trace:
            self._timed, self._context.deadline = self._context.trace, thread_time() + MAX_SECONDS
        self._frames.append(frame)
        try:
            text = self._run(self._call, count, function)
            if count in self._without_item and not _shows_first_argument(text, frame):
                raise CallError(WIKIDATA)
            return text
        except ValueError as error:
            if count in self._without_item:
                raise CallError(WIKIDATA) from error
            missing = str(error).partition(NOT_FOUND)[2][:255]
            raise CallError(f"{MISSING} {missing}" if missing else LUA_ERROR) from error
        finally:
            del self._frames[count:]
            self._without_item = {each for each in self._without_item if each < count}
            if not count and self._uses_over(_MAX_KEPT_BYTES):
                self._start()

    def _load_data(self, frame: int, name: str) -> None:
        """A data module runs once. No caller pays for its steps, or the first would pay for all."""
        context, caller = self._context, self._context.trace
        trace, revision = self._data.get(name, (Trace(), None))
        try:
            if revision is None or (trace.is_local and revision != context.revision):
                context.trace = trace
                self._run(self._load, frame, name)
                self._data[name], trace.steps = (trace, context.revision), 0
        finally:
            context.trace = caller
            caller.looked_up |= trace.looked_up
            caller.is_local |= trace.is_local

    def _run(self, entry: Callable[..., Any], frame: int, name: str) -> str:
        """Raises ValueError for an error in Lua."""
        try:
            is_done, text = entry(frame, name[:1000].encode(errors="replace"))
        except lua51.LuaError:
            is_done, text = False, _OUT_OF_MEMORY
        stop, self._stop = self._stop, None
        if stop or len(text) > MAX_CHARACTERS or (not is_done and text == _OUT_OF_MEMORY):
            raise stop or ExhaustedError
        if not is_done:
            raise ValueError(text.decode(errors="replace"))
        return str(text.decode(errors="replace"))

    def _answer(self, steps: int, name: bytes | None = None, *arguments: Any) -> tuple[Any, ...]:
        """True and the results of a request, or False and any message for Lua to raise."""
        try:
            if self._stop is None:
                self._context.spend(int(steps) + STEPS_PER_NODE)
                if name is None:
                    self._context.check_time()
                    return (True,)
                return True, *self._results(name, arguments)
        except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
            return False, str(error)[:500].encode(errors="replace")
        except (TimeoutError, MemoryError, RecursionError, lua51.LuaError):
            self._stop = ExhaustedError()
        except BaseException as error:
            self._stop = error
        return (False,)

    def _results(self, name: bytes, arguments: tuple[Any, ...]) -> list[Any]:
        if name in strings.BYTE_REQUESTS:
            self._weigh(sum([len(each) for each in arguments if isinstance(each, bytes)]))
            results = strings.BYTE_REQUESTS[name](self._context, *arguments)
        else:
            results = self._answers[name](*map(self._to_python, arguments))
        if self._uses_over(MAX_LUA_BYTES):
            raise ExhaustedError
        return [*map(self._to_lua, results if isinstance(results, tuple) else (results,))]

    def _weigh(self, size: int) -> None:
        if size > _MAX_REQUEST_BYTES:
            raise ExhaustedError
        self._context.spend(size // 2)

    def _to_python(self, value: Any) -> Any:
        if isinstance(value, bytes):
            self._weigh(len(value))
            return value.decode(errors="replace")
        if (kind := lua51.lua_type(value)) is None:
            return value
        if kind != "table":
            raise TypeError(f"a {kind} cannot be passed to the wiki")
        converted = {}
        for key, item in value.items():
            self._context.spend(STEPS_PER_NODE)
            converted[self._to_python(key)] = self._to_python(item)
        return converted

    def _to_lua(self, value: Any) -> Any:
        if isinstance(value, list | dict):
            self._context.spend(STEPS_PER_NODE * len(value))
            items = value.items() if isinstance(value, dict) else enumerate(value, 1)
            return self._lua.table_from({self._to_lua(k): self._to_lua(v) for k, v in items})
        if isinstance(value, str):
            value = value.encode(errors="replace")
        if isinstance(value, bytes):
            self._context.spend(STEPS_PER_CHARACTER * len(value))
        return float(value) if type(value) is int else value

    def _uses_over(self, limit: int) -> bool:
        if self._lua.get_memory_used() > limit:
            self._lua.gccollect()
        return bool(self._lua.get_memory_used() > limit)


def _shows_first_argument(text: str, frame: Frame) -> bool:
    """Such a text is made from the call. Its module asked only to compare, as Coordinates does."""
    first = frame.get("1") or (frame.parent and frame.parent.get("1")) or ""
    return bool(first.strip()) and first.strip().lstrip("-") in seen_part(text)


def _source(name: bytes) -> bytes:
    return read_text(f"templates/lua/{name.decode()}.lua").encode()


def _refuse(*_: object) -> NoReturn:
    raise AttributeError
