"""What the page may ask for. Each route reads its arguments, calls one thing and replies."""

import json
import mimetypes
from collections.abc import Awaitable, Callable
from pathlib import Path

from pydantic import BaseModel, NonNegativeInt, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from grep_agent.errors import AgentError
from grep_agent.table.export import WRITERS
from grep_agent.web import finding, places, reading, upload
from grep_agent.web.conversation import explain
from grep_agent.web.desk import Desk
from grep_agent.web.guard import Guard
from grep_agent.wording import as_markdown
from library.inner import Book

_MAX_REQUEST_BYTES = 1_000_000


class Given(BaseModel):
    """Every argument that a route takes, from the query of a GET or the JSON of a POST."""

    scope: list[str] = []
    question: str = ""
    questions: list[str] = []
    turn: int | None = None
    since: int = 0
    query: str = ""
    ranked: bool = False
    offset: NonNegativeInt = 0
    folder: str = ""
    name: str = ""
    skipped: bool = False
    file: str = ""
    chapter: int = 0
    paragraph: int = 1
    mark: str = ""
    back: bool = False
    page: int | None = None
    format: str = ""


Action = Callable[[Given], object]


def make_app(desk: Desk, token: str) -> ASGIApp:
    mimetypes.add_type("text/javascript", ".js")  # the registry of Windows may say otherwise

    async def state(request: Request) -> Response:
        """Not in the pool of threads, which may all be waiting for files to be read."""
        return _reply(desk.state((await _given(request)).since))

    async def add(request: Request) -> Response:
        given = Given.model_validate(dict(request.query_params))
        folder = await run_in_threadpool(desk.holdings.drop_folder, given.folder)
        size = int(request.headers.get("content-length", 0))
        path = await upload.receive(folder, given.name, size, request.stream())
        return _reply(await run_in_threadpool(desk.holdings.entry_at, path))

    routes = [
        _route("state", "GET", state),
        _route("add", "POST", add),
        *(_route(name, "GET", _threaded(action)) for name, action in _looks(desk).items()),
        *(_route(name, "POST", _threaded(action)) for name, action in _changes(desk).items()),
        Mount("/", StaticFiles(directory=Path(__file__).parent / "page", html=True)),
    ]
    return Guard(Starlette(routes=[Mount(f"/{token}", routes=routes)]), token)


def _changes(desk: Desk) -> dict[str, Action]:
    conversation = desk.conversation
    return {
        "ask": lambda given: conversation.begin(given.question, given.scope),
        "stop": lambda given: conversation.stop(given.turn),
        "clear": lambda given: conversation.clear(),
        "restore": lambda given: conversation.restore(),
        "compare": lambda given: desk.compare(given.questions, given.scope),
        "stop-comparing": lambda given: desk.stop_comparing(),
    }


def _looks(desk: Desk) -> dict[str, Action]:
    holdings = desk.holdings

    def of_book(action: Callable[[Book, Given], object]) -> Action:
        return lambda given: holdings.with_book(given.file, lambda book: action(book, given))

    def find(given: Given) -> object:
        arguments = given.query, given.scope, given.ranked, given.offset
        return holdings.consult(lambda shelf: finding.find(shelf, *arguments))

    def layout(book: Book, given: Given) -> object:
        from grep_agent.web import pdf_page

        index = places.index_of(book, given.chapter, given.paragraph)
        quotes = reading.as_printed(book, places.marked(book, index, given.mark))
        first = book.block(index).page or 1
        shown = pdf_page.layout(holdings.path(book.file), first, given.page, quotes)
        return shown | {"start": reading.start_of_page(book, shown["page"])}

    def picture(given: Given) -> Response:
        from grep_agent.web import pdf_page

        png = pdf_page.picture(holdings.path(given.file), given.page or 1)
        return Response(png, media_type="image/png")

    def table_file(given: Given) -> Response:
        if given.format not in WRITERS:
            raise AgentError(f"There is no such format; choose one of {', '.join(WRITERS)}.")
        return _download(WRITERS[given.format](desk.comparison().grid), f"table.{given.format}")

    def conversation_file(given: Given) -> Response:
        text = as_markdown(desk.conversation.answers())
        return _download(text.encode(errors="replace"), "conversation.md")

    return {
        "library": lambda g: holdings.summary(g.scope) | {"uploadLimit": upload.MAX_UPLOAD_BYTES},
        "entries": lambda g: holdings.entries(g.folder, g.name, g.offset, g.skipped),
        "find": find,
        "place": of_book(lambda book, g: reading.opening(book, g.chapter, g.paragraph, g.mark)),
        "stretch": of_book(lambda book, g: reading.stretch(book, g.offset, g.back)),
        "outline": of_book(lambda book, g: reading.outline(book)),
        "layout": of_book(layout),
        "picture": picture,
        "rows": lambda g: desk.comparison().rows(g.offset),
        "table-file": table_file,
        "conversation-file": conversation_file,
    }


def _route(name: str, method: str, respond: Callable[[Request], Awaitable[Response]]) -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            return await respond(request)
        except (ValidationError, json.JSONDecodeError, UnicodeDecodeError, ClientDisconnect):
            return _reply({"error": "That address or request is damaged; start from a link."}, 400)
        except Exception as error:
            status = 413 if isinstance(error, upload.TooLargeError) else 400
            return _reply({"error": explain(error)}, status)

    return Route(f"/api/{name}", endpoint, methods=[method])


def _threaded(action: Action) -> Callable[[Request], Awaitable[Response]]:
    async def respond(request: Request) -> Response:
        result = await run_in_threadpool(action, await _given(request))
        return result if isinstance(result, Response) else _reply(result)

    return respond


async def _given(request: Request) -> Given:
    if request.method != "POST":
        query = request.query_params
        return Given.model_validate({**query, "scope": query.getlist("scope")})
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > _MAX_REQUEST_BYTES:
            raise AgentError("That is too much text for a question; shorten it.")
    return Given.model_validate(json.loads(body or b"{}"))


def _reply(content: object, status: int = 200) -> Response:
    """In ASCII, which can hold even the lone surrogates of a damaged name."""
    return Response(json.dumps(content), status, media_type="application/json")


def _download(content: bytes, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type="application/octet-stream")
