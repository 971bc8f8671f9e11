"""Language-variant markup, with which a wiki of several scripts gives a text for each."""

import re

LANGUAGES = frozenset(
    ["", "ban", "crh", "gan", "iu", "kk", "ku", "mni", "sh", "shi", "sr", "tg", "tly", "uz", "wuu",
     "zgh", "zh"]
)  # fmt: skip
"""Those that MediaWiki converts, and undeclared text. In any other, the marks are shown."""

_INNERMOST = re.compile(r"-\{(?!\{)(?:([-A-Za-z; ]*+)\|)?((?:(?!-\{|\}-).)*+)\}-", re.S)
_CODE = rf"(?:{'|'.join(sorted(LANGUAGES - {''}))})(?:-[A-Za-z]++)?"
_CHOICE = re.compile(rf"(?:^|;)\s*+(?:([^;:=]++)=>\s*+)?({_CODE})\s*+:")
_PREFERRED = ("zh", "zh-hans", "zh-hant", "zh-cn", "zh-tw", "zh-sg", "zh-hk", "zh-mo", "zh-my")
_UNSEEN_FLAGS = frozenset("HT-")
_MAX_DEPTH = 10


def without_variants(text: str) -> str:
    """The text as a reader sees it who has chosen no variant."""
    for _ in range(_MAX_DEPTH):
        text, count = _INNERMOST.subn(_shown, text)
        if not count:
            break
    return text


def _shown(markup: re.Match[str]) -> str:
    flags, body = {flag.strip() for flag in (markup[1] or "").split(";")}, markup[2]
    if flags & _UNSEEN_FLAGS:
        return ""
    before, *parts = _CHOICE.split(body.rstrip().removesuffix(";"))
    if "R" in flags or before or not parts:
        return body
    choices = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    texts = {code.lower(): original or text for original, code, text in choices}
    return texts[next(code for code in (*_PREFERRED, *texts) if code in texts)].strip()
