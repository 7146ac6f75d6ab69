"""All that the pipeline does differently for one model than for another."""

from dataclasses import dataclass

from grep_agent.errors import AgentError
from grep_agent.model.protocol import Model


@dataclass(frozen=True)
class Profile:
    """`batches` are how many passages the model gets at first, and then at each further try."""

    name: str
    has_tools: bool
    batches: tuple[int, ...]


# The tools' mere presence in its prompt spoils a small model's reading.
LED = Profile("led", has_tools=False, batches=(3, 3))
FREE = Profile("free", has_tools=True, batches=(5, 5, 5))
PROFILES = {profile.name: profile for profile in (LED, FREE)}


def named_profile(name: str) -> Profile:
    if name not in PROFILES:
        raise AgentError(f'There is no profile "{name}"; choose led or free.')
    return PROFILES[name]


def profile_for(model: Model) -> Profile:
    return LED if model.is_small() else FREE
