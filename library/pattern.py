"""Fold a pattern's letters like the text's, and leave its syntax alone."""

import re
import unicodedata
from dataclasses import dataclass
from math import prod
from typing import TYPE_CHECKING

from library.errors import PatternError
from library.fold import fold

if TYPE_CHECKING:
    import regex

MAX_PATTERN_CHARS = 4000
MAX_REPEATS = 100_000  # the engine unrolls counted repeats in memory, before any time limit

_CODED = r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5}|[nrt])"
_ESCAPE = r"\\(?:[pPN]\{[^}]*\}|[pP]\w|[gL]<[^>]*>|\d+|[A-Za-z])"
_TOKEN = re.compile(
    rf"(?P<coded>{_CODED})|(?P<escape>{_ESCAPE})"
    r"|(?P<set>\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*+\])"
    r"|(?P<open>\((?:\?(?:P?<\w+>|P[=>]\w+|[\w-]*:|[\w-]+|<?[=!]|[>|#])|\*\w+)?)"
    r"|(?P<repeat>[*+?]|\{[\d,]+\}|\{[\d<=+, ]*[eids][eids\d<=+, ]*\})"
    r"|(?P<syntax>[)|.^$\[])|(?P<literal>\s+|\\.|[^\\])|(?P<dangling>\\)",
    re.DOTALL,
)
# Signs that would do nothing useful as syntax: those of $3,000, C++ and +44.
_PLAIN_SIGNS = re.compile(
    r"\$(?= ?(?:\w|\\d|\[0-9)(?![*?]))"
    r"|(?<=[^\W\d])(?<!\\.)\+\+(?![^\W\d]|[\[(]|\\[dwp])"
    r"|^\+(?=\d)"
)
_SET_MEMBER = re.compile(rf"\[:\^?\w+:\]|({_CODED}|\\?[^\\])(?:-({_CODED}|\\?[^\\]))?|\\.")


@dataclass(frozen=True)
class Pattern:
    """A matching paragraph holds one of `needles`, if there are any.

    With no `expression`, holding the needle is the whole test. With one, a paragraph also matches
    if it has the pattern as it was `typed`, since 401(k) is seldom meant as a regular expression.
    """

    needles: tuple[bytes, ...]
    expression: "regex.Pattern[str] | None"
    typed: str

    def span(self, folded: str, timeout_s: float) -> tuple[int, int] | None:
        if (start := folded.find(self.typed)) >= 0:
            return start, start + len(self.typed)
        match = self.expression and self.expression.search(folded, timeout=timeout_s)
        return match.span() if match else None


def compile_pattern(pattern: str, fixed: bool = False) -> Pattern:
    """Raises PatternError for a pattern that is empty, malformed or too large."""
    if len(pattern) > MAX_PATTERN_CHARS:
        raise PatternError(f"The pattern is over {MAX_PATTERN_CHARS} characters; shorten it.")
    if not fold(pattern).strip():
        raise PatternError("The pattern is empty; give a word, a phrase or a regular expression.")
    typed = fold(pattern.replace("\n", " "))
    if fixed:
        return Pattern((typed.encode(),), None, typed)
    tokens = _tokenize(unicodedata.normalize("NFC", pattern))
    if all(kind == "literal" for kind, _ in tokens):
        needle = fold("".join(text for _, text in tokens))
        if needle:
            return Pattern((needle.encode(),), None, needle)
    _check_repeats(tokens)
    import regex

    try:
        # First as typed, so that an error's position is the user's.
        regex.compile(_PLAIN_SIGNS.sub(lambda signs: "_" * len(signs[0]), pattern))
        source = "".join(_fold_token(kind, text) for kind, text in tokens)
        needles = _needles(tokens)
        if needles and not any(needle in typed.encode() for needle in needles):
            needles += (typed.encode(),)
        return Pattern(needles, regex.compile(source, regex.IGNORECASE), typed)
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        raise PatternError(
            f"The pattern is not a valid regular expression ({error}); "
            "put a backslash before any ( ) [ * + ? or \\ that is meant literally, or give -F."
        ) from None


def _tokenize(pattern: str) -> list[tuple[str, str]]:
    tokens = []
    plain = {place for signs in _PLAIN_SIGNS.finditer(pattern) for place in range(*signs.span())}
    for match in _TOKEN.finditer(pattern):
        kind, text = str(match.lastgroup), match[0]
        if kind in ("coded", "literal") or match.start() in plain:
            kind, text = "literal", _character(text)
        before, after = pattern[match.start() - 1 : match.start()], pattern[match.end() :][:1]
        if text == "-" and before.isalpha() and after.isalpha():
            kind = "hyphen"  # it may have stood at a line's end, where a reader has to guess
        tokens.append((kind, text))
    return tokens


def _character(token: str) -> str:
    if re.fullmatch(_CODED, token):
        token = token.encode().decode("unicode_escape")
    return " " if token.isspace() else token[-1]


def _fold_token(kind: str, text: str) -> str:
    if kind == "literal" and text != " ":
        folded = fold(text)
        return re.escape(folded) if len(folded) == 1 else f"(?:{re.escape(folded)})"
    if kind == "set":
        return _fold_set(text)
    return "-?" if kind == "hyphen" else text


def _fold_set(source: str) -> str:
    """Add the folded form of each member: [àé] must take a and e, and [œ] must take oe."""
    opening = "[^" if source.startswith("[^") else "["
    members = source[len(opening) : -1]
    forms: set[str] = set()
    for first, last in _SET_MEMBER.findall(members):
        if first and not re.fullmatch(r"\\[A-Za-z\d]", first):
            low, high = ord(_character(first)), ord(_character(last or first))
            # No letter past the Latin, Greek and Cyrillic blocks needs a range's help.
            codes = range(max(low, 0x80), min(high, max(low, 0x4FF)) + 1)
            forms.update(fold(chr(code)) for code in codes)
    singles = "".join(sorted(re.escape(form) for form in forms if len(form) == 1))
    longer = sorted(re.escape(form) for form in forms if len(form) > 1)
    if opening == "[^":
        return f"(?:(?![{singles}]){source})" if singles else source
    if not singles and not longer:
        return source
    # One set, not an alternation of overlapping ones, which would backtrack without end.
    merged = f"[{singles}{re.sub(r'^[]-]', lambda edge: re.escape(edge[0]), members)}]"
    longer = [form for form in longer if not re.fullmatch(f"[{singles or ' '}]+", form)]
    return f"(?:{'|'.join([merged, *longer])})"


def _needles(tokens: list[tuple[str, str]]) -> tuple[bytes, ...]:
    """The longest literal run of each alternative, which lets a quick scan skip most text."""
    if any(kind == "open" and re.match(r"\(\?[\w-]*[x#]|\(\*", text) for kind, text in tokens):
        return ()
    alternatives: list[list[str]] = [[""]]
    depth = 0
    for kind, text in tokens:
        runs = alternatives[-1]
        if kind == "literal" and depth == 0:
            runs[-1] += text
        elif (kind, text, depth) == ("syntax", "|", 0):
            alternatives.append([""])
        else:
            depth += (kind == "open") - ((kind, text) == ("syntax", ")"))
            if kind == "repeat":
                runs[-1] = runs[-1][:-1]
            runs.append("")
    needles = tuple(max((fold(run).encode() for run in runs), key=len) for runs in alternatives)
    return needles if all(len(needle) > 1 for needle in needles) else ()


def _check_repeats(tokens: list[tuple[str, str]]) -> None:
    sizes = [[1]]  # of the items of each open group, once unrolled
    for kind, text in tokens:
        if kind == "open":
            sizes.append([1])
        elif (kind, text) == ("syntax", ")") and len(sizes) > 1:
            closed = sum(sizes.pop())
            sizes[-1].append(closed)
        elif kind == "repeat":
            sizes[-1][-1] *= prod(max(int(least), 1) for least in re.findall(r"^\{(\d+)", text))
        else:
            sizes[-1].append(1)
    if sum(map(sum, sizes)) > MAX_REPEATS:
        raise PatternError(
            f"The pattern's counted repeats exceed {MAX_REPEATS:,}; use + or smaller counts."
        )
