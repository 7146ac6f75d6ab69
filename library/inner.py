"""What grep_agent uses of this package beyond its public names. Nothing here is promised."""

from library.book import Book
from library.cache import StaleBookError
from library.fold import fold
from library.functions import Folder, open_shelf
from library.language import WORD, function_words, language_of, words
from library.names import find_work
from library.rank import rank
from library.rank.terms import Term, terms_of
from library.rank.weights import Weights
from library.sentences import as_hit, runs_of, sentence_ends, split
from library.shelf import Catalog, pinned, scan
from library.tables import Table, table_at

__all__ = [
    "WORD",
    "Book",
    "Catalog",
    "Folder",
    "StaleBookError",
    "Table",
    "Term",
    "Weights",
    "as_hit",
    "find_work",
    "fold",
    "function_words",
    "language_of",
    "open_shelf",
    "pinned",
    "rank",
    "runs_of",
    "scan",
    "sentence_ends",
    "split",
    "table_at",
    "terms_of",
    "words",
]
