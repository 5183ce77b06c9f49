"""The first release, from the repository's history, for mixed games and for the benchmark."""

import io
import subprocess
import zipfile
from pathlib import Path

RELEASED = "a9e66ab"
ROOT = Path(__file__).parents[1]


def unpack_release(folder):
    """Put its package in this folder. False without git, or without the history."""
    command = ["git", "-C", ROOT, "archive", "--format=zip", RELEASED, "p2p_sequence"]
    try:
        archive = subprocess.run(command, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return False
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    return True
