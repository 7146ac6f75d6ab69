"""Drops a LaTeX file's comments and applies its own simple commands. Every line keeps its place."""

import re

from library.formats import limits

_MAX_GROUP_NESTING = 5
_MAX_EXPANSIONS = 3  # of one command inside another


def _group(depth: int) -> str:
    inner = f"|{_group(depth - 1)}" if depth else ""
    return rf"\{{(?:[^{{}}\\]|\\[\s\S]{inner})*+\}}"


GROUP = _group(_MAX_GROUP_NESTING)
OPTION = r"(?:\[[^\[\]]{0,300}\])"
_COMMENT = re.compile(
    r"""(?P<kept>\\begin\{([vV]erbatim\*?|lstlisting|minted)\}.*?(\\end\{\2\}|\Z)
      | \\verb(\W)[^\n]*?\4 | \\(url|href)\{[^{}\n]*\} | \\[\\%])
    | \\begin\{(comment|tikzpicture)\}.*?(\\end\{\6\}|\Z) | \\iffalse\b.*?(\\fi\b|\\else\b|\Z)
    | (?P<remark>%[^\n]*)""",
    re.VERBOSE | re.DOTALL,
)
_DEFINITION = re.compile(
    rf"\\(?:(?:new|renew|provide)command\*?|def)\s*\{{?\\([a-zA-Z]+)\}}?\s*(\[\d\]|(?:#\d)*)({GROUP})"
)
_USE = re.compile(rf"\\([a-zA-Z]+)((?:{GROUP})*)")


def prepared(source: str) -> str:
    source = _COMMENT.sub(_without_comment, source)
    commands = {
        name: (int(count[1]) if count[:1] == "[" else count.count("#"), body[1:-1])
        for name, count, body in _DEFINITION.findall(source)
        if "@" not in body and f"\\{name}" not in body
    }
    source = _DEFINITION.sub(lambda found: _blank(found[0]), source)
    size = len(source)

    def expand(use: re.Match[str]) -> str:
        nonlocal size
        if use[1] not in commands:
            return f"\\{use[1]}{_USE.sub(expand, use[2])}"
        count, body = commands[use[1]]
        groups = re.findall(GROUP, use[2])
        size += len(body) + body.count("#") * len(use[2])
        limits.check_bytes(size, 2 * limits.MAX_MARKUP_CHARS, "with its commands expanded")
        values = {f"#{n}": group[1:-1] for n, group in enumerate(groups[:count], 1)}
        filled = re.sub(r"#\d", lambda slot: values.get(slot[0], ""), body.replace("\n", " "))
        return filled + ("".join(groups[count:]) or "{}")

    for _ in range(_MAX_EXPANSIONS if commands else 0):
        source = _USE.sub(expand, source)
    return source


def _without_comment(found: re.Match[str]) -> str:
    """A line with only a comment does not end a paragraph, so its `%` stays."""
    return found["kept"] or ("%" if found["remark"] else _blank(found[0]))


def _blank(text: str) -> str:
    return "%\n" * text.count("\n")
