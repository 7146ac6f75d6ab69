"""Share out the time for OCR, so that 10,000 photographs hold up no question for long."""

from collections.abc import Mapping
from math import inf
from time import monotonic

from library.bundle import Content
from library.formats.unread import awaits_ocr
from library.intake import Intake, Progress
from library.stamp import Stamp

NEW_FILES_S = 30.0
OLD_FILES_S = 3.0
PAUSE_S = 300.0  # an open shelf gets many calls in a row


class Backlog:
    """Files are first read without OCR. Those that need it are then read again, a few at a time."""

    def __init__(self, intake: Intake, progress: Progress) -> None:
        self._intake, self._progress = intake, progress
        self._resume_at = inf

    def is_due(self) -> bool:
        return monotonic() > self._resume_at

    def work(
        self,
        contents: Mapping[str, Content],
        stamps: Mapping[str, Stamp],
        new: set[str],
        to_the_end: bool,
    ) -> dict[str, Content]:
        """The files that were read further: new ones first, and documents before pictures."""
        waiting = [
            file
            for file, content in contents.items()
            if (unread := [content] if isinstance(content, str) else content.outline.unread)
            and any(map(awaits_ocr, unread))
        ]
        if not waiting:
            self._resume_at = inf
            return {}
        seconds = inf if to_the_end else OLD_FILES_S if new.isdisjoint(waiting) else NEW_FILES_S
        if seconds == OLD_FILES_S and monotonic() < self._resume_at < inf:
            return {}
        waiting.sort(key=lambda file: (file not in new, not file.lower().endswith(".pdf")))
        found = self._read({file: stamps[file] for file in waiting}, monotonic() + seconds)
        self._resume_at = monotonic() + PAUSE_S
        return found

    def _read(self, files: dict[str, Stamp], deadline: float) -> dict[str, Content]:
        found: dict[str, Content] = {}

        def may_ocr() -> bool:
            self._progress(len(found), len(files))
            return monotonic() < deadline

        for file, stamp in files.items():
            if monotonic() >= deadline:
                break
            found[file] = self._intake.cache.refresh(self._intake.path(file), stamp, may_ocr)
        self._progress(len(files), len(files))
        return found
