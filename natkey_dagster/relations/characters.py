"""Tables for `str.translate` that cover all of Unicode."""

from collections.abc import Callable


class Translation(dict[int, str]):
    """It works out what a character becomes when it first meets it."""

    def __init__(self, convert: Callable[[str], str]) -> None:
        self._convert = convert

    def __missing__(self, code: int) -> str:
        converted = self[code] = self._convert(chr(code))
        return converted
