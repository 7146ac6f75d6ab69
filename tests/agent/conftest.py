import math

import pytest

from grep_agent import ask, prompts

TASKS = {
    "plan": prompts.PLAN,
    "rewording": prompts.REWORD,
    "read": prompts.READ,
    "decide": prompts.DECIDE,
    "query": prompts.QUERY,
    "look": prompts.SECOND_LOOK,
    "verdict": prompts.VERDICT,
    "summary": prompts.SUMMARISE,
    "follow_up": prompts.RESTORE_SUBJECT,
}
USUAL = {
    "plan": "fact",
    "rewording": "none",
    "read": "NOT FOUND",
    "decide": "NOT FOUND",
    "query": "NOT FOUND",
    "look": "Yes",
    "follow_up": "?",
}


@pytest.fixture
def with_odds():
    def reply(text, **odds):
        rivals = [{"token": token, "logprob": math.log(share)} for token, share in odds.items()]
        first = {"token": rivals[0]["token"], "logprob": rivals[0]["logprob"]}
        return {
            "message": {"content": text},
            "logprobs": {"content": [first | {"top_logprobs": rivals}]},
        }

    return reply


@pytest.fixture
def leading(server, texts):
    """Ask a led model, scripted task by task with a reply, a list of them, or a function of the
    task's text. `leading.given` then has the texts that each task was given.
    """

    def run(question="Who commanded the frigate?", **options):
        names = [*TASKS, "translation"]
        scripts = USUAL | {name: options.pop(name) for name in names if name in options}
        run.given = {name: [] for name in names}

        def reply(request):
            first, *_, last = request["messages"]
            name = next((n for n, task in TASKS.items() if task[0] == first), "translation")
            script, turn = scripts[name], len(run.given[name])
            run.given[name].append(last["content"])
            chosen = script[min(turn, len(script) - 1)] if isinstance(script, list) else script
            return chosen(last["content"]) if callable(chosen) else chosen

        server.script(reply)
        return ask(texts, question, url=server.url, profile="led", **options)

    return run
