"""The library's errors. Each message gives the cause and the remedy."""


class LibraryError(Exception):
    """The base of every error that the library raises."""


class FolderError(LibraryError):
    """The folder is missing, or is not a folder."""


class LocationError(LibraryError):
    """No such work, chapter or paragraph."""


class PatternError(LibraryError):
    """A pattern is empty, does not compile or runs away."""


class UnreadableFileError(LibraryError):
    """One file cannot be read. Callers meet it as a skipped file."""


class StaleBookError(Exception):
    """A file changed under a call, which must start again. It is no mistake of the caller's."""
