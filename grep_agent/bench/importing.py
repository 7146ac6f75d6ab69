"""Turn a SQuAD or HotpotQA file, as it is published, into a library and a question file."""

import html
import json
import random
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from grep_agent.bench.score import names
from grep_agent.errors import BenchError
from grep_agent.model.protocol import Json

_NAME_BYTES = 120
_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f\\/:*?"<>|\ud800-\udfff]')


@dataclass(frozen=True)
class Text:
    title: str
    content: str


@dataclass(frozen=True)
class Entry:
    """`texts` are all that join the library with it, and the first is the one it is about."""

    id: str
    kind: str
    question: str
    answers: tuple[str, ...]
    texts: tuple[Text, ...]


@dataclass(frozen=True)
class Imported:
    """`left_out` counts the questions that naming a short answer cannot score."""

    source: str
    questions: int
    left_out: int
    texts: int
    folder: str


def import_set(
    path: Path, folder: Path, *, sample: int | None, seed: int, max_words: int
) -> Imported:
    """The questions are shuffled, so that any part of them is a fair sample."""
    source, entries = _read(path)
    usable = [kept for entry in entries if (kept := _with_scorable_answers(entry, max_words))]
    if not usable:
        raise BenchError(
            f"No question of {path} has an answer of at most {max_words} words that stands in its "
            "text; raise --max-words."
        )
    random.Random(seed).shuffle(usable)
    chosen = list({entry.id: entry for entry in usable}.values())[:sample]
    files = _file_names([text for entry in chosen for text in entry.texts])
    _write(folder, chosen, files)
    return Imported(source, len(chosen), len(entries) - len(usable), len(files), str(folder))


def _read(path: Path) -> tuple[str, list[Entry]]:
    try:
        document = json.loads(path.read_bytes())
        if isinstance(document, dict):
            return "SQuAD", list(_squad(document))
        return "HotpotQA", list(map(_hotpot, document))
    except OSError as error:
        raise BenchError(f"{path} cannot be read ({error.strerror}); check its name.") from None
    except KeyError as error:
        fault = f"it lacks {error}"
    except json.JSONDecodeError as error:
        fault = f"its JSON breaks off at line {error.lineno}"
    except (ValueError, TypeError, AttributeError, IndexError, RecursionError):
        fault = "it has another shape"
    raise BenchError(
        f"{path} is not a SQuAD or HotpotQA file with answers ({fault}); "
        "give one as it is published, such as dev-v2.0.json or hotpot_dev_distractor_v1.json."
    )


def _squad(document: Json) -> Iterator[Entry]:
    for article in document["data"]:
        content = "\n\n".join(paragraph["context"].strip() for paragraph in article["paragraphs"])
        text = Text(unquote(article.get("title") or "").replace("_", " "), content)
        for asked in (each for paragraph in article["paragraphs"] for each in paragraph["qas"]):
            given = [] if asked.get("is_impossible") else asked["answers"]
            answers = tuple(dict.fromkeys(answer["text"].strip() for answer in given))
            kind = "answerable" if answers else "unanswerable"
            yield Entry(str(asked["id"]), kind, asked["question"].strip(), answers, (text,))


def _hotpot(asked: Any) -> Entry:
    answer = asked["answer"].strip()
    supporting = {html.unescape(title) for title, _ in asked["supporting_facts"]}
    texts = [
        Text(html.unescape(title), f"{html.unescape(title)}\n\n{''.join(sentences).strip()}")
        for title, sentences in asked["context"]
    ]
    texts.sort(key=lambda text: (text.title not in supporting, answer not in text.content))
    kind = "yes-no" if answer in ("yes", "no") else str(asked.get("type") or "")
    return Entry(str(asked["_id"]), kind, asked["question"].strip(), (answer,), tuple(texts))


def _with_scorable_answers(entry: Entry, max_words: int) -> Entry | None:
    """A label may be a whole clause, or stop inside a word. No right reply would name it."""
    answers = tuple(
        answer
        for answer in entry.answers
        if len(answer.split()) <= max_words
        and (entry.kind == "yes-no" or any(names(text.content, [answer]) for text in entry.texts))
    )
    is_usable = entry.question and entry.texts and (answers or not entry.answers)
    return replace(entry, answers=answers) if is_usable else None


def _file_names(texts: Sequence[Text]) -> dict[Text, str]:
    """Names that any system can hold, and that differ in more than case."""
    files, counts = {}, Counter[str]()
    for text in dict.fromkeys(texts):
        stem = _NOT_IN_A_NAME.sub("-", text.title).encode()[:_NAME_BYTES].decode(errors="ignore")
        name = stem = stem.strip(". ~") or "Untitled"
        while counts[name.casefold()]:
            counts[stem.casefold()] += 1
            name = f"{stem} ({counts[stem.casefold()]})"
        counts[name.casefold()] += 1
        files[text] = f"{name}.txt"
    return files


def _write(folder: Path, entries: Sequence[Entry], files: Mapping[Text, str]) -> None:
    lines = (
        {"id": entry.id, "kind": entry.kind, "question": entry.question}
        | {"answers": entry.answers, "file": files[entry.texts[0]]}
        for entry in entries
    )
    contents = {f"texts/{file}": text.content for text, file in files.items()}
    contents["questions.jsonl"] = "\n".join(json.dumps(line, ensure_ascii=False) for line in lines)
    try:
        if (folder / "texts").exists() or (folder / "questions.jsonl").exists():
            raise BenchError(f"{folder} has texts or questions already; use another --out.")
        (folder / "texts").mkdir(parents=True)
        for name, content in contents.items():
            (folder / name).write_text(f"{content}\n", encoding="utf-8", errors="replace")
    except OSError as error:
        raise BenchError(
            f"{folder} cannot be written ({error.strerror}); use another --out."
        ) from None
