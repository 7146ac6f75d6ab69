"""A shelf that shows a part of its folder, with words replaced in memory. For benchmarks."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache

from library.book import Book
from library.document import Block, Cells, Section
from library.roots import Paths
from library.shelf import Shelf
from library.walk import Files

Edit = tuple[str, str]


class EditedShelf(Shelf):
    """`matched` collects the (file, edit) pairs that changed something."""

    def __init__(
        self,
        folder: Paths,
        edits: Mapping[str, Sequence[Edit]],
        *,
        files: Collection[str] | None = None,
        chapters: int | None = None,
        all_files: bool = False,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        super().__init__(folder, all_files=all_files, progress=progress)
        self._edits, self._shown, self._chapters = edits, files, chapters
        self.matched: set[tuple[str, Edit]] = set()

    def _walk(self) -> Files:
        files = super()._walk()
        return {f: stamp for f, stamp in files.items() if self._shown is None or f in self._shown}

    def _revise(self, file: str, book: Book) -> Book:
        edits = self._edits.get(file, ())
        if not edits and self._chapters is None:
            return book

        def edited(text: str) -> str:
            for old, new in edits:
                if old in text:
                    self.matched.add((file, (old, new)))
                    text = text.replace(old, new)
            return text

        edited_all = cache(lambda texts: tuple(map(edited, texts)))

        def edited_block(block: Block) -> Block:
            text, section, cells = edited(block.text), edited_all(block.section), block.cells
            if cells:
                cells = Cells(edited_all(cells.headers), edited_all(cells.values), cells.number)
            elif text is block.text and section == block.section:
                return block
            return replace(block, text=text, section=section, cells=cells)

        def edited_blocks(blocks: tuple[Block, ...]) -> tuple[Block, ...]:
            return tuple(map(edited_block, blocks))

        document = book.unpack()
        chapters = (
            Section(edited(chapter.title), edited_blocks(chapter.blocks))
            for chapter in document.chapters[: self._chapters]
        )
        # A shortened work loses its contents list, which tells what the other chapters hold.
        front = edited_blocks(document.front) if self._chapters is None else ()
        return Book.pack(replace(document, front=front, chapters=tuple(chapters)))
