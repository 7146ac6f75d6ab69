"""Keep text from documents, users and models as text, in a prompt and in a terminal."""

import re

# Tags and template tokens open with < or [. Look-alikes read the same, and tokenize apart.
_TAG = re.compile(r"<(?=[^\s<\d-])")
_BRACKETED = re.compile(r"\[(/?[A-Z][A-Z_]{2,}|\s*\d[\d\s,]*)\]")
_LABEL = re.compile(r"^(\W*(?:Passage \d+|Question|Proposed answer)) ?:", re.MULTILINE | re.I)
_CONTROL = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)


def encodable(text: str) -> str:
    """Without lone surrogates, which come from bad bytes or JSON, and which UTF-8 cannot hold."""
    return text.encode(errors="replace").decode()


def for_terminal(text: str) -> str:
    """Without escape sequences, or marks that reorder a line."""
    return _CONTROL.sub("\ufffd", text)


def for_prompt(text: str) -> str:
    """Unable to pass for a tag, a template token, a passage's id or label, or the question."""
    text = _LABEL.sub(r"\1 –", for_terminal(text))
    return _BRACKETED.sub(r"⟦\1⟧", _TAG.sub("‹", text))


def from_prompt(text: str) -> str:
    """What a model copied from a prompt, with the brackets that the document had."""
    return re.sub("‹(?![^‹>]*›)", "<", text).replace("⟦", "[").replace("⟧", "]")


def for_markdown(text: str) -> str:
    """On one line, and unable to open a tag, a link, a table cell or emphasis."""
    return re.sub(r"[\\`*_\[\]<>|&]|^[#+-]", r"\\\g<0>", " ".join(for_terminal(text).split()))
