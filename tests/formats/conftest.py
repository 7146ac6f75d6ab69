from collections.abc import Callable
from pathlib import Path

import pytest

from library.document import Document
from library.formats import load_document


@pytest.fixture
def load(tmp_path: Path) -> Callable[..., Document]:
    """Writes a file and reads it back."""

    def write_and_load(content: str | bytes, name: str = "sample.txt") -> Document:
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_document(path)

    return write_and_load
