"""The loop: check the budget, ask the model, run the tools that it calls, and go round again."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from grep_agent import prompts
from grep_agent.errors import (
    BudgetSpentError,
    CancelledError,
    DeadlineError,
    ModelError,
    OutputSpentError,
    PromptTooLongError,
)
from grep_agent.model.conversation import Conversation
from grep_agent.model.protocol import Call, Json, Manner, Model, Reply, Request
from grep_agent.model.transport import left_s, within
from grep_agent.records import Answer, Budget, Finding, Status, Step, Usage
from library import LibraryError

_ATTEMPTS = 3
_TASK_HEAT = 0.0  # even 0.1 lets NOT FOUND win a close call that it should lose


class Inquiry:
    """The budget, steps and usage of one question. A strategy decides what to say to the model."""

    def __init__(
        self,
        model: Model,
        budget: Budget,
        seed: int | None,
        on_step: Callable[[Step], None],
        cancel: threading.Event | None = None,
    ) -> None:
        self.model, self.budget, self.usage = model, budget, Usage()
        self._seed, self._on_step, self._cancel = seed, on_step, cancel
        self._steps: list[Step] = []
        self._started = time.monotonic()
        self._deadline = self._started + budget.seconds if budget.seconds else None

    def run(self, question: str, strategy: Callable[[], Finding]) -> Answer:
        """A fault is never passed off as "not found"."""
        error = None
        try:
            with within(self._deadline, self._cancel):
                finding = strategy()
        except BudgetSpentError as spent:
            finding = Finding(spent.stop)
        except DeadlineError:
            finding = Finding("time")
        except CancelledError:
            finding = Finding("cancelled")
        except (ModelError, LibraryError) as fault:
            finding = Finding("output" if isinstance(fault, OutputSpentError) else "error")
            error = str(fault)
        status: Status = "error" if error else "answered" if finding.answer else "not_found"
        usage = replace(self.usage, seconds=round(time.monotonic() - self._started, 3))
        steps = tuple(self._steps)
        return Answer(question, status, steps=steps, usage=usage, error=error, **vars(finding))

    def converse(self, conversation: Conversation, run_tool: Callable[[Call], Step]) -> Reply:
        """Let the model call tools until it replies in words."""
        while True:
            if self.usage.tool_calls >= self.budget.tool_calls and conversation.tools:
                conversation.tools = ()  # its last turn is for an answer
                conversation.add("user", prompts.LAST_TURN + conversation.reminder)
            reply = self._consult(conversation)
            if not reply.calls:
                conversation.add("assistant", reply.text)
                return reply
            for call in reply.calls[: max(self.budget.tool_calls - self.usage.tool_calls, 1)]:
                result = self.use(partial(run_tool, call))
                conversation.add_call(call, result + conversation.reminder)

    def do_task(self, task: Sequence[Json], text: str, max_tokens: int) -> Reply:
        """A short task, in a conversation of its own. `text` must be safe for a prompt already."""
        return self._consult(Conversation(task, text, Manner(_TASK_HEAT, max_tokens, odds=True)))

    def use(self, tool: Callable[[], Step]) -> str:
        """Run a tool within the budget, whether the model or the strategy called it."""
        if self.usage.tool_calls >= self.budget.tool_calls:
            raise BudgetSpentError("calls")
        step = tool()
        self.usage += Usage(tool_calls=1)
        self.note(step)
        return step.text

    def _consult(self, conversation: Conversation) -> Reply:
        """One usable reply. After a long prompt or an empty reply, change something and retry."""
        manner = conversation.manner
        window = self.model.window()
        for attempt in range(1, _ATTEMPTS + 1):
            room = self._fit(conversation, window)
            request = Request(
                conversation.messages,
                conversation.tools,
                replace(manner, max_tokens=min(manner.max_tokens or room, room)),
                None if self._seed is None else self._seed + attempt - 1,
                self._deadline,
                conversation.prefix_length,
                self._cancel,
            )
            try:
                reply = self._complete(request)
            except PromptTooLongError:
                if attempt == _ATTEMPTS:
                    raise
                window = conversation.tokens() * 2 // 3
                continue
            if conversation.was_cut(reply.tokens_read) and attempt < _ATTEMPTS:
                window = conversation.window = reply.tokens_read
                continue
            is_brief = manner.max_tokens and reply.text  # then the strategy set the limit
            if (reply.text or reply.calls) and (is_brief or not reply.cut_off):
                return reply
            self.note(Step("check", "reply", "cut off" if reply.cut_off else "empty"))
            if attempt > 1:
                break
            manner = replace(manner, thinking=False, max_tokens=None, temperature=0.6)
        if reply.cut_off:
            raise OutputSpentError(
                "The model used up its output, twice, without a reply; "
                "raise --max-output-tokens, or use a model that thinks less."
            )
        raise ModelError(
            "The model's reply was empty, twice; check the server with grep-agent doctor."
        )

    def is_nearly_spent(self) -> bool:
        """Whether an optional step could cost the answer that is already in hand."""
        return bool(self._deadline) and time.monotonic() * 2 > self._started + (self._deadline or 0)

    def note(self, step: Step) -> None:
        self._steps.append(step)
        self._on_step(step)

    def _fit(self, conversation: Conversation, window: int | None) -> int:
        """Make the prompt fit the budget and the window, and say how long the reply may be."""
        left_s()  # raises if it is time to stop
        output = self.budget.output_tokens
        if window := min(filter(None, (window, conversation.window)), default=None):
            if not conversation.shorten_to(window - min(output, window // 4)):
                raise BudgetSpentError("tokens")
            output = min(output, window - conversation.tokens())
        if conversation.tokens() > self.budget.prompt_tokens:
            raise BudgetSpentError("tokens")
        return output

    def _complete(self, request: Request) -> Reply:
        started = time.monotonic()
        try:
            reply = self.model.complete(request)
        finally:
            self.usage += Usage(model_seconds=time.monotonic() - started)
        self.usage += Usage(0, reply.tokens_read, reply.tokens_cached, reply.tokens_written)
        said = reply.text or ", ".join(call.name for call in reply.calls)
        odds = {"odds": {token: round(p, 3) for token, p in reply.odds[:3]}} if reply.odds else {}
        self.note(Step("model", "call" if reply.calls else "reply", said[:200], odds, reply.text))
        return reply
