from urllib.parse import parse_qsl

import httpx
import pytest

from grep_agent.web import upload


def test_only_its_own_page_is_served(api, address):
    assert address.startswith("http://127.0.0.1:")
    policy = api.get(address).headers["content-security-policy"]
    assert policy.startswith("default-src 'self';")
    origin = address.rsplit("/", 2)[0]
    assert api.get("library", headers={"Origin": origin}).json()["works"] == 2
    refused = [
        api.get(f"{origin}/"),
        api.get(f"{origin}/{'x' * 32}/api/library"),
        api.get("library", headers={"Host": "example.org"}),
        api.post("ask", json={"question": "Who?"}, headers={"Origin": "https://example.org"}),
    ]
    assert [reply.status_code for reply in refused] == [403] * 4


def test_nothing_outside_the_library_can_be_named(api, folder):
    secret = folder.parent / "secret.txt"
    secret.write_text("Not for the page.")
    for file in ("../secret.txt", str(secret), "leases/../../secret.txt"):
        for route in ("place", "outline", "stretch", "layout", "picture"):
            assert "not among the works" in api.get(route, params={"file": file}).json()["error"]
        assert api.get("find", params={"query": "page", "scope": file}).status_code == 400
    for wanted in ({"name": "../a.txt"}, {"name": ".ignore"}, {"name": "a.txt", "folder": "../"}):
        assert api.post("add", params=wanted, content=b"Text.").status_code == 400
    assert not [*folder.parent.rglob("a.txt"), *folder.rglob(".*")]


def test_a_dropped_file_never_replaces_another(api, folder):
    def add(content):
        wanted = {"name": "ash.md", "folder": "leases/"}
        return api.post("add", params=wanted, content=content).json()["path"]

    before = (folder / "leases/ash.md").read_bytes()
    assert [add(b"One."), add(b"Two."), add(b"One.")] == [f"leases/ash ({n}).md" for n in (2, 3, 2)]
    assert (folder / "leases/ash.md").read_bytes() == before


@pytest.mark.parametrize("content", [b"x" * 11, iter([b"x" * 6] * 2)], ids=["declared", "streamed"])
def test_an_upload_over_the_limit_leaves_nothing(api, folder, monkeypatch, content):
    monkeypatch.setattr(upload, "MAX_UPLOAD_BYTES", 10)
    assert api.post("add", params={"name": "big.txt"}, content=content).status_code == 413
    assert sorted(path.name for path in folder.iterdir()) == ["broken.pdf", "leases"]


def test_an_address_marks_its_words_only_while_they_are_there(api, folder):
    def marks(place):
        blocks = api.get("place", params=place).json()["blocks"]
        return [words for block in blocks for words in block["text"][1::2]]

    (hit,) = api.get("find", params={"query": "odile marsh"}).json()["hits"]
    place = dict(parse_qsl(hit["address"]))
    assert marks(place) == ["Odile Marsh"]
    (folder / "leases/ash.md").write_text("The landlord has changed.")
    assert marks(place) == []


def test_a_paragraph_that_names_its_section_is_shown_as_its_heading(api, folder):
    (folder / "terms.txt").write_text("Terms.\n\n1. Rent\n\n1.1 The rent is paid each month.\n")
    blocks = api.get("place", params={"file": "terms.txt"}).json()["blocks"]
    opened = [(b["kind"], b["text"], h["text"]) for b in blocks for h in b["headings"]]
    assert opened == [("heading", ["1. Rent"], "1. Rent")]


def test_a_large_folder_is_listed_a_part_at_a_time(api, folder):
    for number in range(120):
        (folder / f"leases/note-{number:03}.txt").write_text("A note (unfinished.")
    assert api.get("entries").json()["entries"][0]["works"] == 122
    rest = api.get("entries", params={"folder": "leases/", "offset": 100}).json()
    assert (len(rest["entries"]), rest["total"]) == (22, 122)
    named = api.get("entries", params={"name": "BIRCH house"}).json()["entries"]
    assert [entry["path"] for entry in named] == ["leases/birch.md"]
    found = api.get("find", params={"query": "note (unf", "offset": 100}).json()
    assert (found["total"], len(found["hits"]), found["more"]) == (120, 20, False)


def test_bad_requests_get_a_message(api):
    assert "empty" in api.post("ask", json={"question": " "}).json()["error"]
    table = {"questions": ["Who?"], "scope": ["zz"]}
    assert "No work" in api.post("compare", json=table).json()["error"]
    assert "damaged" in api.post("ask", content=b"{").json()["error"]
    assert "no table yet" in api.get("table-file", params={"format": "csv"}).json()["error"]


def test_a_missing_folder_or_a_busy_port_is_an_error(cli, folder, server):
    assert "There is no folder" in cli("web", "--no-browser", "--texts", "nowhere").stderr
    port = httpx.URL(server.url).port
    assert "another --port" in cli("web", "--no-browser", "--texts", folder, "--port", port).stderr
