"""An earlier revision's files, to measure beside today's."""

import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def checked_out(revision: str, scratch: str) -> Path:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    archive = subprocess.check_output(["git", "archive", revision], cwd=ROOT)
    subprocess.run(["tar", "x"], input=archive, cwd=folder, check=True)
    return folder
