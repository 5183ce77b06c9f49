"""Builds the single executable for this system, with PyInstaller, in `dist` or the folder named."""

import sys
import tempfile
from pathlib import Path

import PyInstaller.__main__

ROOT = Path(__file__).parents[1]


def main(folder="dist"):
    with tempfile.TemporaryDirectory() as scratch:
        PyInstaller.__main__.run(
            [
                str(ROOT / "p2p_sequence" / "cli" / "executable.py"),
                *("--onefile", "--name", "p2p-sequence", "--noconfirm", "--log-level", "WARN"),
                *("--paths", str(ROOT), "--collect-data", "p2p_sequence"),
                # Their compiled modules import others, which PyInstaller cannot see.
                *("--collect-submodules", "zeroconf", "--collect-all", "btclib_secp256k1"),
                *("--hidden-import", "_cffi_backend"),
                *("--additional-hooks-dir", str(ROOT / "scripts" / "pyinstaller_hooks")),
                # Our libraries would use these if they were there, and we have no need of them.
                *(f"--exclude-module={name}" for name in ("PIL", "pygments", "setuptools", "yaml")),
                *("--distpath", folder, "--workpath", scratch, "--specpath", scratch),
            ]
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
