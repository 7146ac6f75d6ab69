"""Four plain functions over a folder of texts. Only the names listed here are public."""

from library.errors import FolderError, LibraryError, LocationError, PatternError
from library.functions import grep, list_chapters, list_works, read
from library.records import (
    Chapter,
    Count,
    Hit,
    Hits,
    Listing,
    Paragraph,
    Position,
    Reading,
    Skipped,
    Work,
)
from library.shelf import Shelf

__all__ = [
    "Chapter",
    "Count",
    "FolderError",
    "Hit",
    "Hits",
    "LibraryError",
    "Listing",
    "LocationError",
    "Paragraph",
    "PatternError",
    "Position",
    "Reading",
    "Shelf",
    "Skipped",
    "Work",
    "grep",
    "list_chapters",
    "list_works",
    "read",
]
