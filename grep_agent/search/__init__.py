"""Optional hybrid search. Its packages are imported only when it is used."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from grep_agent.errors import AgentError
from grep_agent.records import Progress, no_progress

if TYPE_CHECKING:
    from grep_agent.search.hybrid import HybridSearch

_PACKAGES = ("ml_dtypes", "onnx", "onnxruntime", "safetensors", "tokenizers")


def open_search(progress: Progress = no_progress) -> "HybridSearch":
    if not all(map(find_spec, _PACKAGES)):
        raise AgentError(
            'Search by meaning is not installed; in the checkout, run pip install ".[search]".'
        )
    from grep_agent.search.hybrid import HybridSearch

    return HybridSearch(progress)
