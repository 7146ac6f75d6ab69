import hashlib
import shutil

import pytest

from grep_agent.errors import DownloadError, ModelError
from grep_agent.model.local.weights import DEFAULT_MODEL, get_weights, weights_path
from grep_agent.records import no_progress

CONTENT = b"GGUF" + bytes(range(250))
READY = "ggml-org/SmolLM3-3B-GGUF"


def get(model=DEFAULT_MODEL):
    return get_weights(model, no_progress, lambda message: None)


@pytest.fixture
def hub(server, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    entry = {
        "type": "file",
        "size": len(CONTENT),
        "lfs": {"oid": hashlib.sha256(CONTENT).hexdigest()},
    }
    server.pages[f"/api/models/{READY}/tree/main"] = [
        entry | {"path": name} for name in ("m-f16.gguf", "m-Q4_K_M.gguf")
    ]
    server.pages[f"/{READY}/resolve/main/m-Q4_K_M.gguf"] = CONTENT
    return server


def test_the_ready_file_is_fetched_once(hub):
    assert get().read_bytes() == CONTENT
    hub.headers.clear()
    assert (get().read_bytes(), hub.headers) == (CONTENT, [])


@pytest.mark.parametrize("kept", [CONTENT[:100], b"x" * 100])
def test_a_stopped_download_goes_on_and_a_damaged_one_starts_again(hub, kept):
    target = weights_path(DEFAULT_MODEL)
    target.with_suffix(".parts").mkdir(parents=True)
    (target.with_suffix(".parts") / f"{target.name}.part").write_bytes(kept)
    assert get().read_bytes() == CONTENT
    assert hub.headers[1]["Range"] == "bytes=100-"


def test_a_wrong_file_is_never_kept(hub):
    hub.pages[f"/{READY}/resolve/main/m-Q4_K_M.gguf"] = CONTENT[::-1]
    with pytest.raises(DownloadError, match="checksum"):
        get()
    assert not weights_path(DEFAULT_MODEL).exists()


def test_a_full_disk_is_found_before_the_download(hub, monkeypatch, tmp_path):
    usage = shutil.disk_usage(tmp_path)._replace(free=10)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    with pytest.raises(DownloadError, match="make room"):
        get()


def test_when_the_ready_file_is_refused_the_original_is_tried(hub):
    hub.pages = {f"/api/models/{DEFAULT_MODEL}/tree/main": []}
    with pytest.raises(ModelError, match="can be converted"):
        get()


@pytest.mark.parametrize("model", ["llama3:8b", "missing.gguf", __file__])
def test_a_bad_model_name_says_what_is_wanted(model):
    with pytest.raises(ModelError, match="GGUF"):
        get(model)
