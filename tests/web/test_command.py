"""`.ci/check-install` also runs this on a wheel."""

import signal
import subprocess
from pathlib import Path

import httpx

PAGE = Path(__file__).parents[2] / "grep_agent/web/page"


def test_the_command_serves_every_file_of_the_page_until_ctrl_c(command, texts):
    line = [*command, "web", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(line, cwd=texts.parent, **pipes) as process:
        try:
            address = process.stdout.readline().strip()
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                for file in PAGE.iterdir():
                    assert client.get(file.name).content == file.read_bytes(), file.name
                assert client.get("api/library").json()["works"] == 2
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 130
