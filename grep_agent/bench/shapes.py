"""What a run's files must hold for a report to rely on them. Other fields may be there too."""

from typing import Any

# A shape is a type, a tuple of types, a list of one shape, or a dict of shapes. No NaN fits.
# A field whose name ends in "?" may be missing or null.
_NUMBER = (int, float)
_HEADER = {
    "settings": {
        "suite": str,
        "strategy": str,
        "search": (str, type(None)),
        "model": str,
        "profile?": str,
        "min_confidence?": _NUMBER,
        "runs": int,
        "corpora": [{"size": (int, str), "questions": [str]}],
    },
    "context": dict,
    "questions": [
        {"id": str, "line": int, "question": str, "kind": str, "file": str}
        | {"answers": [str], "original": [str], "all?": [[str]]}
    ],
}
_CITATIONS = [{"file": str, "chapter": int, "paragraph": int, "quote": str}]
_USAGE = ("tool_calls", "tokens_read", "tokens_cached", "tokens_written", "seconds")
_ROW = {
    "corpus": (int, str),
    "question": str,
    "repeat": int,
    "seed": int,
    "context?": dict,
    "replayed?": int,
    "result": {
        "status": str,
        "stop": str,
        "answer": (str, type(None)),
        "error?": str,
        "confidence?": _NUMBER,
        "guess?": {"answer": str, "citations": _CITATIONS},
        "citations": _CITATIONS,
        "steps": [{"kind": str, "name": str, "summary": str, "arguments": dict, "text": str}],
        "usage": dict.fromkeys(_USAGE, _NUMBER),
    },
}
_WEIGHING = {"answer": str, "signals": dict, "confidence": _NUMBER}


def is_header(value: Any) -> bool:
    return _fits(value, _HEADER)


def is_row(value: Any) -> bool:
    if not _fits(value, _ROW):
        return False
    needed = {"answered": "answer", "error": "error", "not_found": "stop"}
    return bool(value["result"].get(needed.get(value["result"]["status"])))


def is_weighing(value: Any) -> bool:
    return _fits(value, _WEIGHING) and _fits(list(value["signals"].values()), [_NUMBER])


def _fits(value: Any, shape: Any) -> bool:
    if isinstance(shape, dict):
        return isinstance(value, dict) and all(
            (name.endswith("?") and value.get(name[:-1]) is None)
            or _fits(value.get(name.rstrip("?"), ...), part)
            for name, part in shape.items()
        )
    if isinstance(shape, list):
        return isinstance(value, list) and all(_fits(item, shape[0]) for item in value)
    return isinstance(value, shape) and (type(value) not in _NUMBER or abs(value) < 2**63)
