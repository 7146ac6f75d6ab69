"""Time the page in Chromium, with 20,000 notes and in a PDF of 1,000 pages. Needs the dev extra.

    python benchmarks/page.py

Both are made of seeded words, and the model declines at once. A time runs from the key or the
click until the result is in the page, and is the median of five. "First look" has an empty cache.
"""

import contextlib
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import textwrap
import threading
import time
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from tests.conftest import Server
from tests.formats.samples import pdf, printed

NOTES, PAGES, ROUNDS = 20_000, 1000, 5
WORDS = ["".join(each) for each in product("bdklmnprst", "aeiou", "bdklmnprst", "aeiou", "lnrs")]
_SEEDED = random.Random(0)


def paragraph() -> str:
    """Some words are far commoner than others, as in prose."""
    words = [WORDS[int(len(WORDS) ** _SEEDED.random()) - 1] for _ in range(48)]
    return " ".join(f"{' '.join(words[n : n + 12]).capitalize()}." for n in range(0, 48, 12))


def write_notes(folder: Path) -> None:
    for number in range(NOTES):
        path = folder / f"box-{number // 1000}/note-{number}.md"
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"# Note {number}\n\n{paragraph()}\n\nRef {number}x. {paragraph()}\n")


def write_book(folder: Path) -> None:
    def page(number: int) -> str:
        texts = [paragraph() for _ in range(9)]
        texts[4] = f"Ref {number}x. {texts[4]}"
        return printed(*(line for text in texts for line in (*textwrap.wrap(text, 95), "")))

    marks = [(f"Chapter {number // 10 + 1}", number) for number in range(1, PAGES, 10)]
    (folder / "book.pdf").write_bytes(pdf(*map(page, range(1, PAGES + 1)), bookmarks=marks))


@contextlib.contextmanager
def opened(browser: Browser, model: Server, write: Callable[[Path], None]) -> Iterator[Page]:
    with tempfile.TemporaryDirectory() as texts, tempfile.TemporaryDirectory() as cache:
        write(Path(texts))
        line = [sys.executable, "-m", "grep_agent", "web", "--no-browser", "--texts", texts]
        environment = os.environ | {"XDG_CACHE_HOME": cache, "GREP_AGENT_URL": model.url}
        with subprocess.Popen(line, env=environment, stdout=subprocess.PIPE, text=True) as process:
            try:
                page = browser.new_page(bypass_csp=True)
                address = process.stdout.readline().strip()
                timed(page, "first look", lambda n: page.goto(address), "#holdings a", rounds=1)
                yield page
            finally:
                process.terminate()


def timed(
    page: Page,
    name: str,
    act: Callable[[int], object],
    selector: str,
    text: str = "",
    rounds: int = ROUNDS,
) -> None:
    """`text` is what the selected element must come to hold, with {} for the round."""
    holds = "([s, t]) => [...document.querySelectorAll(s)].some((e) => e.textContent.includes(t))"
    times = []
    for number in range(1, rounds + 1):
        started = time.perf_counter()
        act(number)
        page.wait_for_function(holds, arg=[selector, text.format(number)], timeout=300_000)
        times.append(time.perf_counter() - started)
    print(f"| {name} | {statistics.median(times):.2f} s | slowest {max(times):.2f} s |", flush=True)


def click(page: Page, selector: str, number: int = 0) -> None:
    """Playwright's own click first waits for the page to be still."""
    page.evaluate("([s, n]) => document.querySelectorAll(s)[n].click()", [selector, number])


def find_and_ask(page: Page) -> None:
    def ask(number: int) -> None:
        click(page, "#clear")
        page.fill("#question", f"Which {WORDS[0]} has ref 9{number}0x?")
        page.keyboard.press("Enter")

    timed(page, "ask, until passages show", ask, ".passages .source", "Ref 9{}0x")
    click(page, "[href='#find']")
    field, hits = page.locator("#query"), "#hits .source"
    timed(page, "find a rare word", lambda n: field.fill(f"ref 8{n}0x"), hits, "Ref 8{}0x")
    page.get_by_label("Ranked").check()
    timed(page, "find, ranked", lambda n: field.fill(f"{WORDS[0]} 7{n}0x"), hits, "Ref 7{}0x")
    page.get_by_label("Exact").check()
    field.fill("ref 6[1-5]0x")
    page.locator(hits, has_text="Ref 650x").wait_for()
    timed(page, "open a hit", lambda n: click(page, hits, n - 1), "#sheet mark", "Ref 6{}0x")


def main() -> None:
    model = Server()
    threading.Thread(target=model.serve_forever, daemon=True).start()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print(f"{NOTES:,} notes")
        with opened(browser, model, write_notes) as page:
            find_and_ask(page)
            click(page, "[href='#library']")
            field = page.locator("#library-filter")
            timed(page, "filter the tree", lambda n: field.fill(f"1999{n}"), ".entry", "1999{}")
        print(f"{PAGES:,} pages")
        with opened(browser, model, write_book) as page:
            find_and_ask(page)
            links, drawn = "#outline a", "#outline [aria-current]"
            timed(page, "go to a chapter", lambda n: click(page, links, 89 + n), drawn, "ter 9{}")

            def turn(number: int) -> None:
                before = page.input_value("#page-number")
                click(page, "#next")
                page.wait_for_selector(f"[alt='Page {int(before) + 1}']", state="attached")
                page.evaluate("document.querySelector('.paper img').decode()")

            click(page, "#as-page")
            timed(page, "turn a real page", turn, ".paper img")


if __name__ == "__main__":
    main()
