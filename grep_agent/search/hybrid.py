"""Fuse the ranking by words with the ranking by meaning, and let a reranker order the best."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from grep_agent.errors import ModelError
from grep_agent.records import Progress
from grep_agent.search.encoder import Encoder
from grep_agent.search.meaning import Meaning
from grep_agent.search.rerank import RANK_OFFSET, RERANKER, fused_order, shown
from library import Hit, Hits, Shelf
from library.book import Book
from library.functions import checked_scope, consult
from library.rank import rank
from library.sentences import split
from library.shelf import Catalog

EMBEDDER = "ibm-granite/granite-embedding-107m-multilingual"
RERANKED = 24
_MEANING_WEIGHT = 0.5


@dataclass(frozen=True)
class Stages:
    """Each stage's passages, best first."""

    words: list[Hit]
    meaning: list[Hit]
    fused: list[Hit]


class HybridSearch:
    """The environment may name other models, or "none" for the reranker."""

    def __init__(self, progress: Progress) -> None:
        embedder = os.environ.get("GREP_AGENT_EMBEDDER") or EMBEDDER
        reranker = os.environ.get("GREP_AGENT_RERANKER") or RERANKER
        self.name = f"{embedder}, {reranker}"
        encoder = Encoder(embedder, progress)
        if encoder.is_reranker:
            raise ModelError(f"{embedder} is a reranker; name it in GREP_AGENT_RERANKER instead.")
        self._meaning = Meaning(encoder, progress)
        self.reranker = None if reranker == "none" else Encoder(reranker, progress)
        if self.reranker and not self.reranker.is_reranker:
            raise ModelError(f"{reranker} is no reranker; name a cross-encoder, or none.")

    def prepare(self, shelf: Shelf, works: Sequence[str] = ()) -> None:
        consult(shelf, lambda catalog: self._meaning.prepare(catalog.select(works)))

    def __call__(self, shelf: Shelf, query: str, *, works: Sequence[str] = (), limit: int) -> Hits:
        names = checked_scope(works, limit)

        def search(catalog: Catalog) -> Hits:
            hits = self.reranked(query, self.stages(catalog.select(names), query, limit).fused)
            return Hits(len(hits), tuple(hits[:limit]), skipped=catalog.skipped)

        return consult(shelf, search)

    def stages(self, books: Sequence[Book], query: str, limit: int) -> Stages:
        depth = max(limit, RERANKED)
        words = list(rank(books, query, depth).hits)
        meaning = self._meaning.nearest(books, query, depth)
        # Vectors are vague about names, and so bring lookalikes from other works. Words are not.
        likeliest = [book for book in books if words and book.id == words[0].work]
        nearby = self._meaning.nearest(likeliest, query, depth) if likeliest else meaning
        return Stages(
            words, meaning, _fuse((1, words), (_MEANING_WEIGHT, nearby), (_MEANING_WEIGHT, meaning))
        )

    def reranked(self, query: str, fused: list[Hit]) -> list[Hit]:
        if not self.reranker:
            return fused
        best = fused[:RERANKED]
        logits = self.reranker.judge(query, list(map(shown, best)))
        return [*(best[place] for place in fused_order(logits)), *fused[RERANKED:]]


def _fuse(*rankings: tuple[float, Sequence[Hit]]) -> list[Hit]:
    """Passages that share most of their text count as one, in the form that was met first."""
    scores: dict[Hit, float] = {}
    for weight, hits in rankings:
        counted: set[Hit] = set()
        for place, hit in enumerate(hits):
            same = hit if hit in scores else next((h for h in scores if _overlap(h, hit)), hit)
            if same not in counted:
                counted.add(same)
                scores[same] = scores.get(same, 0.0) + weight / (RANK_OFFSET + place)
    return sorted(scores, key=lambda hit: -scores[hit])


def _overlap(first: Hit, second: Hit) -> bool:
    if (first.work, first.chapter) != (second.work, second.chapter):
        return False
    sentences = (text.strip() for line in second.snippet.split("\n") for _, text in split(line))
    return sum(len(text) for text in sentences if text in first.snippet) > len(second.snippet) * 0.6
