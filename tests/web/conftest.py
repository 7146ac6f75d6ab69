import os
import re
import shutil
import threading

import httpx
import pytest

from grep_agent import Budget, Session
from grep_agent.table.store import CellStore
from grep_agent.web.desk import Desk
from grep_agent.web.server import PageServer
from grep_agent.web.waiting import Activity

LEASE = """\
# Lease of {house} house

## Parties

The house is let whole.

The landlord is {name}. The door is green.

## Costs

| Item | Amount |
|---|---|
| Deposit | 900 |

```
pay --monthly
    --in-advance
```
"""


class Model:
    """It names the landlord whom it is shown, but only while `awake` is set."""

    def __init__(self):
        self.awake = threading.Event()
        self.awake.set()

    def __call__(self, request):
        if "tools" not in request:  # a second look, or a follow-up to rewrite
            return "Yes"
        self.awake.wait(60)
        prompt = request["messages"][-1]["content"]
        name = re.search(r"(?s)Passage (\d+):.*?landlord is (\w+ \w+)", prompt)
        return f"{name[2]} [{name[1]}]" if name else "NOT FOUND"


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "home"
    (folder / "leases").mkdir(parents=True)
    for house, name in [("ash", "Odile Marsh"), ("birch", "Tomas Quill")]:
        (folder / f"leases/{house}.md").write_text(LEASE.format(house=house, name=name))
    (folder / "broken.pdf").write_bytes(b"%PDF-1.4 \0\1")
    return folder


@pytest.fixture
def model(server):
    model = Model()
    server.script(model)
    yield model
    model.awake.set()


@pytest.fixture
def activity():
    return Activity()


@pytest.fixture
def min_confidence():
    return 0


@pytest.fixture
def address(folder, server, model, activity, min_confidence):
    session = Session(folder, url=server.url, profile="free", min_confidence=min_confidence)
    desk = Desk(session, activity, lambda: CellStore(session, server.url, None), Budget())
    with desk, PageServer(desk) as served:
        threading.Thread(target=served.run, daemon=True).start()
        yield served.address


@pytest.fixture
def api(address):
    with httpx.Client(base_url=f"{address}api/", trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture(scope="module")  # playwright holds the event loop, which other modules need
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        is_required = os.environ.get("GREP_AGENT_BROWSER_TESTS") == "required"
        (pytest.fail if is_required else pytest.skip)("there is no chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def page(browser, address):
    """A test also fails if a script does, or if the page asks for anything from elsewhere."""
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        context.set_default_timeout(30_000)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(address) or faults.append(sent.url))
        page.goto(address)
        yield page
    assert faults == []
