"""Order a few hits by how well each answers the query. It needs no index, and no extra."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from threadpoolctl import threadpool_limits

from grep_agent.errors import AgentError, ModelError
from grep_agent.records import Progress, no_progress
from grep_agent.search.checkpoint import read_config, reranker_folder, unsupported
from grep_agent.search.cross_encoder import CrossEncoder
from grep_agent.untrusted import encodable
from library import Hit
from library.workers import core_count

RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
RANK_OFFSET = 5  # of reciprocal rank fusion. Small, as the first few places matter most here.
_RERANKER_WEIGHT = 3


class Reranker:
    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        config = read_config(name, folder)
        try:
            self._model = CrossEncoder(folder, config)
        except ImportError:
            raise AgentError(
                f'{name} needs the search extra; in the checkout, run pip install ".[search]".'
            ) from None
        except Exception:  # each tokenizer has its own error for a damaged file
            raise unsupported(name, f"its files in {folder} are damaged") from None
        if not self._model.has_head:
            raise ModelError(f"{name} is no reranker; name a cross-encoder, or none.")

    def scores(self, query: str, texts: Sequence[str]) -> list[float]:
        """A logit for each text, which does not depend on the other texts."""
        # A core for each text: threads that share one product spin on a busy machine.
        with threadpool_limits(1, "blas"), ThreadPoolExecutor(core_count()) as threads:
            asked = [encodable(query)] * len(texts)
            return list(threads.map(self._model.score, asked, map(encodable, texts)))


def open_reranker(progress: Progress = no_progress, *, download: bool) -> Reranker | None:
    """None when `GREP_AGENT_RERANKER` is "none", or the model is absent and may not be fetched."""
    name = os.environ.get("GREP_AGENT_RERANKER") or RERANKER
    folder = None if name == "none" else reranker_folder(name, progress, download=download)
    return Reranker(name, folder) if folder else None


def reranked(reranker: Reranker, query: str, hits: Sequence[Hit]) -> list[tuple[Hit, float]]:
    """The hits with their logits, best first. The order that they came in counts too."""
    logits = reranker.scores(query, [shown(hit) for hit in hits])
    return [(hits[place], logits[place]) for place in fused_order(logits)]


def fused_order(logits: Sequence[float]) -> list[int]:
    judged = sorted(range(len(logits)), key=lambda place: -logits[place])
    worth = {
        place: 1 / (RANK_OFFSET + place) + _RERANKER_WEIGHT / (RANK_OFFSET + new_place)
        for new_place, place in enumerate(judged)
    }
    return sorted(judged, key=lambda place: -worth[place])


def shown(hit: Hit) -> str:
    return ". ".join(dict.fromkeys([hit.title, *hit.section, hit.snippet]))
