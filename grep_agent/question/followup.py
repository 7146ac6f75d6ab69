"""Give a follow-up its subject back, so that it can be treated as any other question.

Only the last exchange is carried over, so a conversation never outgrows the window.
"""

from grep_agent import prompts
from grep_agent.evidence.subject import names_in
from grep_agent.languages.words import language
from grep_agent.loop import Inquiry
from grep_agent.records import Answer, Step
from grep_agent.untrusted import for_prompt, from_prompt
from library.inner import fold, function_words, language_of, words

_CARRIED_CHARS = 300
_LONGEST_TOKENS = 80


def standing_alone(inquiry: Inquiry, text: str, earlier: Answer) -> str:
    asked = (step.summary for step in earlier.steps if step.name == "asking")
    before = next(asked, earlier.question)[-_CARRIED_CHARS:]
    said = (earlier.answer or "")[:_CARRIED_CHARS]
    restored = rewritten(inquiry, text, before, said)
    if not restored:
        # The earlier question whole would only get its answer again.
        context = ", ".join(names_in(f"{before} {said}")) or f"{before} {said}".strip()
        restored = text if names_in(text) else f"{text} ({context})"
    if fold(restored) != fold(text):
        inquiry.note(Step("check", "asking", restored))
    return restored


def rewritten(inquiry: Inquiry, text: str, before: str, said: str) -> str | None:
    """The model's rewriting, unless it brings in a name of its own or loses the question."""
    spoken = language(language_of(f"{before} {text}")).name
    task = for_prompt(prompts.follow_up(before, " ".join(said.split()) or "?", text, spoken))
    reply = inquiry.do_task(prompts.RESTORE_SUBJECT, task, _LONGEST_TOKENS)
    restored = from_prompt(reply.text).partition("\n")[0]
    known = set(words(f"{before} {said} {text}"))
    names = words(" ".join(word for word in restored.split()[1:] if word[0].isupper()))
    own = {word[:4] for word in set(words(text)) - function_words(text)}
    kept = own & {word[:4] for word in words(restored)}
    is_sound = known.issuperset(names) and len(kept) * 2 >= len(own) and not reply.cut_off
    is_question = words(restored) and (restored.endswith(("?", "？", "؟")) or "?" not in text)
    return restored if is_sound and is_question else None
