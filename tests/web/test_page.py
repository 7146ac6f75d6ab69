"""The page in a real browser, against a scripted model."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.formats.samples import pdf

MARKUP = "<img src=x onerror=alert(1)>"
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def ask(page, question):
    page.get_by_label("Question", exact=True).fill(question)
    page.keyboard.press("Enter")
    return page.locator(".turn", has_text=question).last


def go(page, view):
    page.get_by_role("link", name=view, exact=True).click()


def downloaded(page, link):
    with page.expect_download() as download:
        page.get_by_role("link", name=link).click()
    return Path(download.value.path()).read_text(encoding="utf-8-sig")


def test_an_answer_opens_at_its_sentence_and_outlives_a_reload(page, model):
    model.awake.clear()
    turn = ask(page, "Who is the landlord of ash house?")
    expect(turn.locator(".passages")).to_contain_text("Odile Marsh")
    expect(turn.locator(".steps")).to_contain_text("Searched for")
    page.reload()
    model.awake.set()
    expect(turn.locator(".answer").first).to_have_text("Odile Marsh")
    expect(turn.locator(".badge")).to_have_text("Answered")

    turn.locator(".source").first.press("Enter")
    expect(page.locator("#sheet mark")).to_have_text("The landlord is Odile Marsh.")
    expect(page.locator("#outline [aria-current]")).to_have_text("Parties")
    expect(page.locator("#sheet td")).to_have_text(["Deposit", "900"])
    assert page.locator("#sheet pre").inner_text() == "pay --monthly\n    --in-advance"
    assert "Odile" not in page.url
    page.go_back()
    expect(page.locator("#reader")).to_be_hidden()
    assert "> The landlord is Odile Marsh." in downloaded(page, "Save as Markdown")

    page.get_by_role("button", name="New conversation").click()
    expect(turn).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(turn).to_contain_text("Odile Marsh")


def test_it_says_what_it_waits_for_and_what_went_wrong(page, model, server, activity):
    model.awake.clear()
    first = ask(page, "Who is the landlord?")
    expect(first).to_contain_text("The model is reading")
    second = ask(page, "How much is the deposit?")
    expect(second).to_contain_text("Waiting for another question")
    expect(second.locator(".passages")).to_contain_text("900")
    activity.progress("Downloading the model", 1, 4)
    expect(page.locator("#task")).to_contain_text("Downloading the model · 25%")
    activity.rest()
    page.get_by_role("button", name="Stop").click()
    expect(page.locator(".badge")).to_have_text(["Stopped", "Stopped"])

    model.awake.set()
    server.script((401, {"error": {"message": "No key."}}))
    expect(ask(page, "Is the door green?").locator(".verdict")).to_contain_text("API_KEY")
    server.script(model)
    expect(ask(page, "Who sings in the choir?").locator(".badge")).to_have_text("Not found")


@pytest.mark.parametrize("min_confidence", [1])
def test_a_guess_is_marked_unsure_and_a_follow_up_says_how_it_was_understood(page, server, model):
    turn = ask(page, "Who is the landlord of ash house?")
    expect(turn.locator(".badge")).to_have_text("Unsure")
    expect(turn.locator(".source")).to_contain_text("The landlord is Odile Marsh.")
    model.awake.clear()
    server.script(lambda _: model.awake.wait(60) and "Who is the landlord of birch house?", model)
    turn = ask(page, "and of birch?")
    expect(turn.locator(".passages")).to_contain_text("birch.md")
    model.awake.set()
    expect(turn).to_contain_text("Understood as: Who is the landlord of birch house?")
    expect(turn.locator(".answer")).to_have_text("Tomas Quill")


def test_a_long_book_is_found_and_read_a_stretch_at_a_time(page, folder, server):
    chapters = (
        f"## Chapter {c}: At sea\n\n"
        + "".join(
            f"Day {c}-{n} was calm at sea, with a light air from the south.\n\n" for n in range(100)
        )
        for c in range(1, 41)
    )
    (folder / "log.md").write_text("".join(chapters))
    go(page, "Find")
    page.keyboard.type("day 30-50")
    expect(page.locator("#find-total")).to_have_text("1 paragraph in 1 work")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#sheet mark")).to_be_in_viewport()
    assert page.locator("#sheet p").count() < 400
    page.set_viewport_size({"width": 380, "height": 800})
    expect(page.locator("#sheet mark")).to_be_in_viewport()
    page.set_viewport_size({"width": 1280, "height": 800})

    further = page.locator("#sheet").get_by_text("Day 31-25 ")
    further.evaluate("(paragraph) => paragraph.scrollIntoView({ block: 'center' })")
    expect(page.locator("#outline [aria-current]")).to_contain_text("Chapter 31")
    expect(page.locator("#sheet")).to_contain_text("Day 31-99")
    page.locator("#outline").get_by_text("Chapter 3:").click()
    expect(page.locator("#sheet").get_by_text("Day 3-0 ")).to_be_in_viewport()
    page.go_back()
    expect(further).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(page.locator("#reader")).to_be_hidden()

    page.get_by_label("Ranked").check()
    page.get_by_role("searchbox", name="Find").fill("birch landlord")
    expect(page.locator("#hits .source").first).to_contain_text("Tomas Quill")
    assert server.requests == []


def test_a_long_passage_shows_its_words_and_a_list_its_marks(page, folder):
    link = f"https://example.org/{'long/' * 30}"
    opening = f"As [the survey]({link}) of the grounds and of all of the sheds explains at length"
    (folder / "yard.md").write_text(f"{opening}, the quince is old.\n\n- Prune it\n\n1. Pick it\n")
    passage = ask(page, "How old is the quince?").locator(".passages .source").first
    expect(passage.locator(".quote")).to_have_text(re.compile("^… .{0,70}quince"))
    expect(passage.locator("mark")).to_have_text(["quince", "old"])
    passage.click()
    expect(page.locator("#sheet .address")).to_have_text(link)
    expect(page.locator("#sheet .bare")).to_have_text(["Prune it"])


def test_a_pdf_shows_its_real_page_with_the_words_marked(page, folder):
    lines = ("The deed begins here.", "The orchard is sold.")
    pages = (f"BT /F 12 Tf 72 400 Td ({line}) Tj ET" for line in lines)
    (folder / "deed.pdf").write_bytes(pdf(*pages))
    page.set_viewport_size({"width": 380, "height": 700})
    go(page, "Find")
    page.keyboard.type("orchard")
    page.locator("#hits .source", has_text="orchard is sold").click()
    page.get_by_role("link", name="Page", exact=True).click()
    expect(page.get_by_alt_text("Page 2")).not_to_have_js_property("naturalWidth", 0)
    expect(page.locator(".paper mark")).to_be_in_viewport()
    assert page.evaluate("document.body.scrollWidth") == 380
    expect(page.locator("#hits [aria-current]")).to_have_count(1)


def test_a_dropped_file_can_be_asked_about_and_its_text_stays_text(page, folder):
    go(page, "Library")
    expect(page.locator(".skipped", has_text="broken.pdf")).to_contain_text("damaged")
    page.evaluate(DROP, ["new.txt", f"The landlord is Petra Vane {MARKUP}.\n\nשלום עולם."])
    expect(page.locator("#library-tree")).to_contain_text("new.txt")
    page.get_by_role("button", name="Ask about it").click()
    turn = ask(page, f"Who is the landlord? {MARKUP}")
    expect(turn.locator(".answer")).to_have_text("Petra Vane")
    turn.locator(".source").click()
    expect(page.locator("#sheet")).to_contain_text(MARKUP)
    expect(page.locator("#sheet p", has_text="שלום")).to_have_css("direction", "rtl")
    expect(page.locator("#desk img")).to_have_count(0)


def test_a_table_fills_and_its_cells_open_their_sources(page, folder, model):
    (folder / "memo.txt").write_text("The landlord is Petra Vane.")
    go(page, "Compare")
    page.keyboard.type("Who is the landlord?")
    page.get_by_role("button", name="Whole library").click()
    page.get_by_role("checkbox", name="leases/").check()
    page.get_by_role("button", name="Done").click()
    model.awake.clear()
    page.get_by_role("button", name="Build table").click()
    expect(page.locator("#grid td")).to_have_text(["Asking", "Waiting"])
    page.get_by_role("button", name="Stop").click()
    model.awake.set()
    page.get_by_role("button", name="Go on").click()
    expect(page.locator("#grid .value")).to_have_text(["Odile Marsh", "Tomas Quill"])
    page.locator("#grid .source").last.click()
    expect(page.locator("#sheet mark")).to_have_text("The landlord is Tomas Quill.")
    assert '"leases/birch.md","Tomas Quill"' in downloaded(page, "CSV")
