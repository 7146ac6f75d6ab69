"""The limits on what is read, each with its refusal."""

from library.errors import UnreadableFileError

MB = 1_000_000
MAX_FILE_BYTES = 500 * MB
MAX_TEXT_BYTES = 100 * MB
MAX_UNPACKED_BYTES = 200 * MB
MAX_MARKUP_CHARS = 2 * MB  # past it, reStructuredText and LaTeX are read as plain text
MAX_LINES = 2_000_000
MAX_TAGS = 5_000_000
MAX_PAGES = 20_000
MAX_HEADER_CHARS = 10_000
MAX_ATTACHMENT_NESTING = 5
MAX_HTML_NESTING = 2000
MAX_XML_NESTING = 256  # libxml2's own limit
MAX_MARKDOWN_NESTING = 50


def check(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise UnreadableFileError(
            f"It is over the limit of {limit:,} {unit}; split it into smaller files."
        )


def check_bytes(amount: int, limit: int, scope: str) -> None:
    check(-(-amount // MB), limit // MB, f"MB {scope}")


def check_lines(text: str) -> None:
    check(text.count("\n"), MAX_LINES, "lines")


def too_deep(limit: int) -> UnreadableFileError:
    return UnreadableFileError(
        f"Its markup is nested past the limit of {limit:,} levels; save it as plain text."
    )
