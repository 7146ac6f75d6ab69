"""Globs and `.ignore` files, as ripgrep reads them. The last rule that matches decides."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from wcmatch import glob

from library.errors import PatternError

_FLAGS = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.FORCEUNIX | glob.CASE


@dataclass(frozen=True)
class Rule:
    """`expression` matches a name less one of `prefixes`. A folder's name ends with a slash."""

    expression: re.Pattern[str]
    prefixes: tuple[str, ...]
    keeps: bool

    def matches(self, name: str) -> bool:
        return any(self.expression.match(name.removeprefix(each)) for each in self.prefixes)


def glob_rules(globs: Iterable[str], prefix: str) -> list[Rule]:
    """A glob keeps what it matches, and one that starts with ! leaves it out."""
    prefixes = ("", prefix) if prefix else ("",)  # with the folder's own name, or without
    return [_rule(text.removeprefix("!"), prefixes, not text.startswith("!")) for text in globs]


def ignore_rules(text: str, prefix: str) -> list[Rule]:
    """The rules of the `.ignore` file in the folder `prefix`, where ! means the opposite."""
    rules = []
    for line in text.splitlines():
        line = line if line.endswith("\\ ") else line.rstrip()
        if line and not line.startswith("#"):
            with suppress(PatternError):  # as in git, a bad line does not cancel the others
                rules.append(_rule(line.removeprefix("!"), (prefix,), line.startswith("!")))
    return rules


def verdict(rules: list[Rule], name: str) -> bool | None:
    """Whether to keep a name, or None if no rule speaks of it."""
    name = _composed(name)
    return next((rule.keeps for rule in reversed(rules) if rule.matches(name)), None)


def _rule(text: str, prefixes: tuple[str, ...], keeps: bool) -> Rule:
    is_anchored = "/" in text.rstrip("/")
    body = _composed(text).removeprefix("./").removeprefix("/")
    body += "/*" * body.endswith("/**")  # what is inside a folder, and not the folder itself
    try:
        forms, _ = glob.translate(body if is_anchored else f"**/{body}", flags=_FLAGS)
        expression = re.compile("|".join(forms)) if body else None
    except Exception:  # wcmatch does not export its errors
        expression = None
    if not expression:
        raise PatternError(f'"{text}" is not a usable glob; write one such as "*.md" or "!old/".')
    return Rule(expression, tuple(map(_composed, prefixes)), keeps)


def _composed(name: str) -> str:
    """macOS stores accents apart, and nobody types them so."""
    return unicodedata.normalize("NFC", name)
