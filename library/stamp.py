"""Tell from a file's status whether it has changed."""

import os
from typing import NamedTuple

LONGEST_TICK_NS = 2 * 10**9  # of FAT


class Stamp(NamedTuple):
    """What changes when a file does."""

    size: int
    modified_ns: int
    changed_ns: int
    inode: int

    @classmethod
    def of(cls, status: os.stat_result) -> "Stamp":
        fields = status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
        return tuple.__new__(cls, fields)  # three times as quick as calling the class

    def is_settled(self, now_ns: int) -> bool:
        """Whether the clock has moved on, so that another edit could not get the same stamp."""
        whole_seconds = self.modified_ns % 10**9 == 0 and self.changed_ns % 10**7 == 0
        tick_ns = LONGEST_TICK_NS if whole_seconds else 3 * 10**7
        return min(abs(now_ns - self.modified_ns), abs(now_ns - self.changed_ns)) > tick_ns

    def fits(self, path: str) -> bool:
        """Whether the file is still in this state, and can be opened."""
        try:
            with open(path, "rb", buffering=0) as source:  # noqa: PTH123
                now = Stamp.of(os.fstat(source.fileno()))
        except OSError:
            return False
        # A listing on Windows gives no inode, and its third time is not that of an open file.
        return now == self if self.inode else now[:2] == self[:2]
