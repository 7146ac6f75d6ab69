"""A model's chat template with its clock stopped.

Some templates write today's date into the system message. Each saved prefix would then expire at
midnight, and no measured prompt could be sent again.
"""

import re
import struct
from datetime import date
from pathlib import Path

_TODAY = date(2026, 1, 1)
_CLOCK = re.compile(r"""strftime_now\(\s*(["'])(.*?)\1\s*\)""")
_KEY = b"tokenizer.chat_template" + struct.pack("<I", 8)  # 8 is GGUF's number for a string
_HEADER_BYTES = 32 << 20


def undated_template(weights: Path) -> str | None:
    """None if the model's own will do. The gguf package takes seconds to read a header."""
    with weights.open("rb") as stream:
        rest = stream.read(_HEADER_BYTES).partition(_KEY)[2]
    length = int.from_bytes(rest[:8], "little")
    template = rest[8 : 8 + length].decode(errors="replace")
    undated, dates = _CLOCK.subn(lambda call: repr(_TODAY.strftime(call[2])), template)
    return undated if dates and len(rest) >= 8 + length else None
