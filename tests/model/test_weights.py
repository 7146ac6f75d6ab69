import hashlib
import shutil

import pytest

from grep_agent.errors import DownloadError, ModelError
from grep_agent.model.local.weights import DEFAULT_MODEL, get_weights, weights_path
from grep_agent.records import no_progress

CONTENT = b"GGUF" + bytes(range(250))
MODEL = "maker/model-GGUF"
LISTING = f"/api/models/{MODEL}/tree/main"


def get(model=MODEL, notify=lambda message: None):
    return get_weights(model, no_progress, notify)


def listing(*names):
    lfs = {"oid": hashlib.sha256(CONTENT).hexdigest(), "size": len(CONTENT), "pointerSize": 1}
    entry = {"type": "file", "oid": "0", "size": len(CONTENT), "lfs": lfs}
    return [entry | {"path": name} for name in names]


@pytest.fixture
def hub(server, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    monkeypatch.setattr("huggingface_hub.constants.HF_TOKEN_PATH", str(tmp_path / "token"))
    monkeypatch.delenv("HF_TOKEN", raising=False)
    server.pages[LISTING] = listing("m-f16.gguf", "m-Q4_K_M.gguf")
    server.pages[f"/{MODEL}/resolve/main/m-Q4_K_M.gguf"] = CONTENT
    return server


def test_the_ready_file_is_fetched_once(hub):
    assert get().read_bytes() == CONTENT
    hub.headers.clear()
    assert (get().read_bytes(), hub.headers) == (CONTENT, [])


def test_a_listing_is_read_to_its_last_page(hub):
    class Paging(hub.RequestHandlerClass):
        def end_headers(self):
            if self.path.startswith(LISTING):
                self.send_header("Link", f'<{hub.url}/more>; rel="next"')
            super().end_headers()

    hub.RequestHandlerClass = Paging
    hub.pages |= {LISTING: listing("m-f16.gguf"), "/more": listing("m-Q4_K_M.gguf")}
    assert get().read_bytes() == CONTENT


def test_a_saved_login_is_used(hub, tmp_path):
    (tmp_path / "token").write_text("hf_made_up")
    get()
    assert [sent["Authorization"] for sent in hub.headers[-2:]] == ["Bearer hf_made_up"] * 2


def test_a_file_that_is_not_in_4_bits_is_not_taken_in_silence(hub):
    hub.pages[LISTING] = listing("m-Q2_K.gguf", "m-Q4_0-00001-of-00002.gguf")
    hub.pages[f"/{MODEL}/resolve/main/m-Q2_K.gguf"] = CONTENT
    notices = []
    get(notify=notices.append)
    assert "no whole 4-bit file, so m-Q2_K.gguf is taken" in notices[-1]


def test_a_refusal_and_a_missing_network_are_told_apart(hub, dead_url, monkeypatch):
    with pytest.raises(DownloadError, match=r"refuses maker/other \(404\)"):
        get("maker/other")
    monkeypatch.setenv("HF_ENDPOINT", dead_url)
    with pytest.raises(DownloadError, match="cannot be reached"):
        get()


def test_a_model_in_the_released_cache_folder_is_found(monkeypatch, tmp_path):
    monkeypatch.delenv("XDG_CACHE_HOME")
    monkeypatch.setattr("pathlib.Path.home", lambda: tmp_path)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "Caches")
    kept = tmp_path / ".cache/grep-agent/models/HuggingFaceTB--SmolLM3-3B.gguf"
    kept.parent.mkdir(parents=True)
    assert weights_path(DEFAULT_MODEL) == kept


@pytest.mark.parametrize("kept", [CONTENT[:100], b"x" * 100])
def test_a_stopped_download_goes_on_and_a_damaged_one_starts_again(hub, kept):
    target = weights_path(MODEL)
    target.with_suffix(".parts").mkdir(parents=True)
    (target.with_suffix(".parts") / f"{target.name}.part").write_bytes(kept)
    assert get().read_bytes() == CONTENT
    assert "bytes=100-" in [sent["Range"] for sent in hub.headers]


def test_a_wrong_file_is_never_kept(hub):
    hub.pages[f"/{MODEL}/resolve/main/m-Q4_K_M.gguf"] = CONTENT[::-1]
    with pytest.raises(DownloadError, match="checksum"):
        get()
    assert not weights_path(MODEL).exists()


def test_a_full_disk_is_found_before_the_download(hub, monkeypatch, tmp_path):
    usage = shutil.disk_usage(tmp_path)._replace(free=10)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    with pytest.raises(DownloadError, match="make room"):
        get()


def test_the_default_is_converted_from_its_makers_checkpoint_and_no_ready_file(hub):
    hub.pages = {f"/api/models/{DEFAULT_MODEL}/tree/main": []}
    with pytest.raises(ModelError, match="can be converted"):
        get(DEFAULT_MODEL)


@pytest.mark.parametrize("model", ["llama3:8b", "missing.gguf", __file__])
def test_a_bad_model_name_says_what_is_wanted(model):
    with pytest.raises(ModelError, match="GGUF"):
        get(model)
