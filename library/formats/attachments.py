"""Reads a file that came inside another."""

import re
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from library.chapters import Paragraph, build_document
from library.document import MAX_LABEL_CHARS, Block, label
from library.errors import UnreadableFileError
from library.formats import limits
from library.formats.loading import explained, read_file
from library.formats.unread import PassingFaultError, current, reading


def read(name: str, data: bytes) -> list[Paragraph]:
    """Its paragraphs, under its name. What cannot be read is noted, and stops nothing else."""
    name = label(name, MAX_LABEL_CHARS)
    outer = current()
    inner = replace(outer, unread=[], depth=outer.depth + 1)
    paragraphs = [Paragraph(f"Attachment: {name}", indented=True)]
    try:
        limits.check(inner.depth, limits.MAX_ATTACHMENT_NESTING, "attachments inside one another")
        with explained(), reading(inner), TemporaryDirectory() as folder:
            # The sender chose the name, so only its extension is used.
            path = Path(folder, "attachment" + "".join(re.findall(r"\.[a-zA-Z0-9]{1,8}\Z", name)))
            path.write_bytes(data)
            document = build_document(*read_file(path), default_title="")
        paragraphs += [_paragraph(block, name) for block in document.front]
        for chapter in document.chapters:
            heading = [Block(chapter.title, kind="heading")] if chapter.title else []
            paragraphs += [_paragraph(block, name) for block in (*heading, *chapter.blocks)]
    except PassingFaultError:
        raise
    except UnreadableFileError as error:
        inner.unread.append(str(error))
    outer.unread.extend(f"Attachment {name}: {reason}" for reason in inner.unread)
    return paragraphs


def _paragraph(block: Block, name: str) -> Paragraph:
    place = ", ".join(filter(None, [name, f"page {block.page}" if block.page else "", block.place]))
    paragraph = Paragraph(block.text, indented=True, section=(name, *block.section), place=place)
    return paragraph._replace(ocr=block.ocr, kind=block.kind, cells=block.cells)
