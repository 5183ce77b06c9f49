"""Usage: python -m tests.fuzz TARGET [SECONDS]. Needs atheris."""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["p2p_sequence"]):
    from tests.fuzz.targets import SAMPLES, TARGETS

if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
    sys.exit(f"{__doc__}\nThe targets: {', '.join(TARGETS)}.")
target, seconds = TARGETS[sys.argv[1]], [*sys.argv[2:], "600"][0]
corpus = Path(tempfile.mkdtemp(prefix="p2p-sequence-fuzz-"))
for number, sample in enumerate(SAMPLES[target]()):
    (corpus / f"sample-{number}").write_bytes(sample)
flags = [f"-max_total_time={seconds}", f"-artifact_prefix={corpus}/", "-print_final_stats=1"]
atheris.Setup([sys.argv[0], *flags, str(corpus)], target)
atheris.Fuzz()
