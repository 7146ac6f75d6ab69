"""The conversation at the terminal."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

import library
from grep_agent.cli.answers import ask_aloud, show_answer
from grep_agent.cli.browsing import show_reading
from grep_agent.cli.output import notify, say
from grep_agent.errors import AgentError
from grep_agent.records import Answer, Budget, Progress
from grep_agent.session import Session
from grep_agent.wording import as_markdown, in_reading_order
from library import LibraryError
from library.cache import cache_folder, make_private_folder
from library.shelf import scan

_HELP = """\
/scope WORK; WORK  look only in these works (/scope alone: in all)
/open [N]          read around citation N of the last answer
/works             list the works
/new               start a new subject
/save [FILE]       write the conversation as Markdown
/quit              leave, as Ctrl-D does; Ctrl-C only stops a question"""
_AROUND = 2
_HISTORY_LINES = 1000


class Chat:
    def __init__(
        self, session: Session, progress: Progress, scope: Sequence[str], budget: Budget
    ) -> None:
        self._shelf = session.shelf
        self._ask = partial(ask_aloud, session, progress, budget=budget)
        self._scope = scope
        self._answers: list[Answer] = []
        self._earlier: Answer | None = None
        self._saved: set[Path] = set()
        self._commands: dict[str, Callable[[str], None]] = {
            "/scope": self._set_scope,
            "/open": self._open,
            "/works": self._list_works,
            "/new": self._forget,
            "/save": self._save,
            "/help": lambda _: say(_HELP),
        }

    def run(self) -> None:
        notify(f"Ask about {self._shelf}. /help lists the commands.")
        with _line_editing():
            while True:
                try:
                    line = input("\n> " if sys.stdin.isatty() else "").strip()
                    if line in ("/quit", "/exit"):
                        return
                    self._handle(line)
                except EOFError:
                    return
                except KeyboardInterrupt:
                    notify("\nStopped. /quit leaves.")
                except (AgentError, LibraryError) as error:
                    say(("Error: ", "bold red"), str(error), stream=sys.stderr)

    def _handle(self, line: str) -> None:
        name, _, argument = line.partition(" ")
        if name in self._commands:
            self._commands[name](argument.strip())
        elif name.startswith("/"):
            raise AgentError(f"There is no command {name}; /help lists them.")
        elif line:
            answer = self._ask(line, self._scope, after=self._earlier)
            show_answer(answer)
            if not answer.error:
                self._answers.append(answer)
                self._earlier = answer

    def _set_scope(self, argument: str) -> None:
        names = [name.strip() for name in argument.split(";") if name.strip()]
        books = scan(self._shelf).select(names) if names else ()
        self._scope = [book.id for book in books]
        notify(f"Looking in {'; '.join(book.outline.title for book in books) or 'every work'}.")

    def _open(self, argument: str) -> None:
        last = self._answers[-1] if self._answers else None
        citations = in_reading_order((last.guess or last).citations) if last else []
        if not citations:
            raise AgentError("The last answer has no citation; ask a question first.")
        number = int(argument) if argument.isdecimal() else 0 if argument else 1
        if not 1 <= number <= len(citations):
            raise AgentError(f"There is no citation {argument}; choose from 1 to {len(citations)}.")
        cited = citations[number - 1]
        start = max(cited.paragraph - _AROUND, 1)
        count = cited.paragraph + _AROUND - start + 1
        show_reading(library.read(self._shelf, cited.work, cited.chapter, start, count=count))

    def _list_works(self, _: str) -> None:
        for work in library.list_works(self._shelf).works:
            say((f"{work.id}  ", "cyan"), work.title)

    def _forget(self, _: str) -> None:
        self._earlier = None
        notify("The next question stands alone.")

    def _save(self, argument: str) -> None:
        path = Path(argument or f"chat-{datetime.now():%Y-%m-%d-%H%M%S}.md").expanduser()
        try:
            with path.open("w" if path in self._saved else "x", encoding="utf-8") as stream:
                stream.write(as_markdown(self._answers))
        except OSError as error:
            raise AgentError(
                f"{path} was not written ({error.strerror}); give another name."
            ) from None
        self._saved.add(path)
        notify(f"Saved {path}.")


@contextlib.contextmanager
def _line_editing() -> Iterator[None]:
    """Importing readline is what gives `input` its editing keys. Windows has its own."""
    if sys.platform == "win32" or not sys.stdin.isatty():
        yield
        return
    try:
        import readline
    except ImportError:
        yield
        return
    history = cache_folder("chat") / "history"
    readline.set_history_length(_HISTORY_LINES)
    with contextlib.suppress(OSError):
        readline.read_history_file(history)
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            make_private_folder(history.parent)
            readline.write_history_file(history)
