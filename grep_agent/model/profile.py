"""All that the pipeline does differently for one model than for another."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from grep_agent.errors import AgentError
from grep_agent.model.protocol import Model


class Batch(NamedTuple):
    """How many passages, by how much their logit may fall short of the reranker's best, and their
    bytes in all, which follow a model's tokens in any script better than characters do.
    """

    size: int
    margin: float = math.inf
    room: float = math.inf


@dataclass(frozen=True)
class Profile:
    """`batches` are the passages that the model gets at first, and then at each further try."""

    name: str
    has_tools: bool
    batches: tuple[Batch, ...]


# A small model's reading is spoilt by the tools' mere presence, and by each stray passage.
LED = Profile("led", has_tools=False, batches=(Batch(3, 3, 2600), Batch(3, 6, 2600)))
FREE = Profile("free", has_tools=True, batches=(Batch(5, 6), Batch(5)))
PROFILES = {profile.name: profile for profile in (LED, FREE)}


def named_profile(name: str) -> Profile:
    if name not in PROFILES:
        raise AgentError(f'There is no profile "{name}"; choose led or free.')
    return PROFILES[name]


def profile_for(model: Model) -> Profile:
    return LED if model.is_small() else FREE
