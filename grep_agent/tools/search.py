"""What the tools need of search by meaning, which is optional."""

from collections.abc import Sequence
from typing import Protocol

from library import Hits, Shelf


class Search(Protocol):
    """Hybrid search, which has the shape of ranked grep. `name` tells its models."""

    name: str

    def __call__(self, shelf: Shelf, query: str, *, works: Sequence[str], limit: int) -> Hits: ...
