"""What grep_agent uses of this package beyond its public names. Nothing here is promised."""

from _thread import LockType

from library.book import Book
from library.cache import StaleBookError, cache_folder, make_private_folder
from library.edited import Edit, EditedShelf
from library.errors import UnreadableFileError
from library.fold import fold
from library.formats.encoding import decode
from library.functions import Folder, consult, open_shelf
from library.language import WORD, function_words, language_of, words
from library.names import find_work
from library.packing import PARTS
from library.pattern import compile_pattern
from library.rank import rank
from library.rank.terms import Term, terms_of
from library.rank.weights import Weights
from library.sentences import as_hit, runs_of, sentence_ends, split
from library.shelf import Catalog, check_unchanged, path_of, pinned, scan
from library.spans import matches_in
from library.tables import Table, table_at, tables_of
from library.workers import core_count

__all__ = [
    "PARTS",
    "WORD",
    "Book",
    "Catalog",
    "Edit",
    "EditedShelf",
    "Folder",
    "StaleBookError",
    "Table",
    "Term",
    "UnreadableFileError",
    "Weights",
    "as_hit",
    "cache_folder",
    "check_unchanged",
    "compile_pattern",
    "consult",
    "core_count",
    "decode",
    "find_work",
    "fold",
    "function_words",
    "language_of",
    "make_private_folder",
    "matches_in",
    "open_shelf",
    "path_of",
    "pdfium_lock",
    "pinned",
    "rank",
    "runs_of",
    "scan",
    "sentence_ends",
    "split",
    "table_at",
    "tables_of",
    "terms_of",
    "words",
]


def pdfium_lock() -> LockType:
    """For whoever else calls pdfium, which is too slow to import here."""
    from library.formats.pdf.extract import PDFIUM_LOCK

    return PDFIUM_LOCK
