"""What a folder holds besides documents: clutter, a program's dependencies, and keys."""

import re
from collections.abc import Collection

DEPENDENCIES = "It holds a program's dependencies; give --all-files to read it."
KEY = "It may hold a key or a password; give --all-files to read it."

_HIDDEN = r"\.|~\$|#.*#\Z|(?:thumbs\.db|desktop\.ini|__macosx|__pycache__)\Z"
_LEFTOVER_ENDS = ("~", ".swp", ".crdownload")
_KEY_NAMES = (
    r"id_(?:rsa|dsa|ecdsa|ed25519)(?:[-_][\w-]+)?(?:\.(?:pub|bak|old))?\Z"
    r"|(?:credentials|secrets?|client_secret[^/]*)\.(?:json|ya?ml|toml|ini)\Z"
    r"|(?:credentials|[._]netrc|\.pgpass|\.env\..*)\Z"
)
_KEY_ENDS = (".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".env")
_HIDDEN_START, _KEY_START = re.compile(_HIDDEN).match, re.compile(_KEY_NAMES).match
_ANY_START, _ANY_END = re.compile(f"{_HIDDEN}|{_KEY_NAMES}").match, _LEFTOVER_ENDS + _KEY_ENDS
# The armour alone is not enough: a manual may well say what a key looks like.
_PRIVATE_KEY = re.compile(
    rb"(?:PRIVATE KEY(?: BLOCK)? ?----|PuTTY-User-Key-File-).{0,200}?[A-Za-z0-9+/]{40}", re.DOTALL
)
_DEPENDENCY_FOLDERS = {
    "node_modules",
    "bower_components",
    "jspm_packages",
    "site-packages",
    "dist-packages",
    "__pypackages__",
    "venv",
}
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
# These are everyday words too: a folder called "vendor" may be full of contracts.
_MARKS_BY_FOLDER = {"vendor": {"autoload.php", "modules.txt", "bundle"}, "Pods": {"Manifest.lock"}}


def is_ordinary(name: str) -> bool:
    """Neither clutter nor a key, in one test, since it is made on every file in every call."""
    name = name.lower()
    return not (name.endswith(_ANY_END) or _ANY_START(name))


def is_clutter(name: str) -> bool:
    """Hidden, or left behind by a system or an editor. Such files are not even listed."""
    return name.endswith(_LEFTOVER_ENDS) or bool(_HIDDEN_START(name.lower()))


def is_key_name(name: str) -> bool:
    return name.lower().endswith(_KEY_ENDS) or bool(_KEY_START(name.lower()))


def holds_private_key(text: bytes) -> bool:
    return (b"PRIVATE KEY" in text or b"PuTTY-User" in text) and bool(_PRIVATE_KEY.search(text))


def is_dependency_folder(name: str, contents: Collection[str]) -> bool:
    marks = _ENVIRONMENT_MARKS | _MARKS_BY_FOLDER.get(name, set())
    return name in _DEPENDENCY_FOLDERS or any(mark in contents for mark in marks)
