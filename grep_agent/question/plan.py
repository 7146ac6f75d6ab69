"""Let a led model say what kind of question it has, and what its steps are."""

from typing import cast, get_args

from grep_agent import prompts
from grep_agent.loop import Inquiry
from grep_agent.model.protocol import Reply
from grep_agent.question.record import Form
from grep_agent.untrusted import for_prompt, from_prompt
from library.inner import fold, words

EARLIER_ANSWER = "#"  # in a step, the answer to the one before
_STEPS = ("both", "compare", "then")
_MOST_STEPS = 3
# The model must mean these: steps take long, and asked for a formula it declines a plain fact.
_LEAST_SHARES = {**dict.fromkeys(_STEPS, 0.35), "formula": 0.85}
_LEAST_YES_NO = 0.25  # "fact" is the model's habit, so a doubt between the two is telling


def plan(inquiry: Inquiry, text: str) -> tuple[Form, tuple[str, ...]]:
    """A plan that cannot be read, or that strays from the question, gives way to a plain lookup."""
    reply = inquiry.do_task(prompts.PLAN, for_prompt(text), 30 + len(text.encode()) // 2)
    name, _, rest = from_prompt(reply.text).partition("\n")[0].partition(":")
    form = name.strip().lower()
    if form == "fact" and _share_of("yes", reply) >= _LEAST_YES_NO:
        return "yes-no", ()
    parts = tuple(part.strip() for part in rest.split("|") if words(part))
    if form in _STEPS:
        is_sound = 1 < len(parts) <= _MOST_STEPS and not reply.cut_off and _keeps_to(parts, text)
        is_sound = is_sound and EARLIER_ANSWER not in parts[0]
        if form == "then" and EARLIER_ANSWER not in rest:
            form = "compare"
    elif form == "inventory":
        is_sound = parts in (("count",), ("titles",), ("chapters",))
    elif form == "mentions":
        is_sound = len(parts) == 1 and fold(parts[0]) in fold(text)
    else:
        is_sound = form in get_args(Form) and form != "open"
    is_sound &= not reply.odds or reply.odds[0][1] >= _LEAST_SHARES.get(form, 0)
    return (cast(Form, form), parts) if is_sound else ("fact", ())


def _share_of(opening: str, reply: Reply) -> float:
    return sum(share for token, share in reply.odds if token.strip().lower() == opening)


def _keeps_to(parts: tuple[str, ...], text: str) -> bool:
    """Whether the steps bring in no name or number from the model's memory."""
    later_words = (word for part in parts for word in part.split()[1:])
    named = [word for word in later_words if word[0].isupper() or word[0].isdigit()]
    return set(words(" ".join(named))) <= {"i", *words(text)}
