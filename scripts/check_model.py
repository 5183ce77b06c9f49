"""Searches protocol/model/vote.pml with spin. docs/model-checking.md explains the model.

Run as `python -m scripts.check_model --computers 4 --ballots 2`. It needs spin and gcc.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

MODEL = Path(__file__).parents[1] / "protocol" / "model" / "vote.pml"
PROPERTIES = ("one_entry", "same_drop", "dead_stays_dead", "majority_only", "progress")


@dataclass(frozen=True)
class Search:
    computers: int
    ballots: int
    liar: bool = True
    switched_off: int = 0
    liar_stays: bool = False
    resigned: bool = False
    fault: str | None = None
    properties: tuple[str, ...] = PROPERTIES
    minutes: int = 3
    optimise: bool = True
    """Optimising takes longer than a small search does."""

    def definitions(self) -> list[str]:
        values = {
            "COMPUTERS": self.computers,
            "BALLOTS": self.ballots,
            "LIAR": int(self.liar),
            "LIAR_STAYS": int(self.liar_stays),
            "RESIGNED": int(self.resigned),
            "HONEST": self.computers - self.liar - self.switched_off,
            "CHECKED": sum(1 << PROPERTIES.index(name) for name in self.properties),
            "FAULT": self.fault.upper() if self.fault else 0,
        }
        return [f"-D{name}={value}" for name, value in values.items()]


@dataclass(frozen=True)
class Finding:
    violated: str | None
    """The property that failed, or spin's words for any other error."""
    states: int
    exhaustive: bool
    report: str


def search(plan: Search, folder: Path) -> Finding:
    """Leaves the verifier in `folder`, with the trail of any counterexample."""

    def run(*command: str) -> str:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode and command[0] != "./pan":
            raise RuntimeError(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    shutil.copy(MODEL, folder)
    run("spin", *plan.definitions(), "-a", MODEL.name)
    level = "-O2" if plan.optimise else "-O0"
    run("gcc", level, "-w", "-DSAFETY", "-DNOREDUCE", "-DMEMLIM=5000", "-o", "pan", "pan.c")
    report = run("./pan", "-n", "-w24" if plan.optimise else "-w20", f"-Q{plan.minutes}")
    states = re.search(r"(\S+) states, stored", report)
    if states is None:
        raise RuntimeError(f"the verifier did not report:\n{report}")
    error = re.search(r"^pan:\d+: (?:assertion violated )?(.*?) \(at depth", report, re.MULTILINE)
    cut_short = re.search("Search not completed|depth too small", report)
    return Finding(error and error[1], int(float(states[1])), not cut_short, report)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--computers", type=int, choices=(3, 4, 5), default=3)
    parser.add_argument("--ballots", type=int, choices=range(1, 8), default=2)
    parser.add_argument("--no-liar", dest="liar", action="store_false")
    parser.add_argument("--switched-off", type=int, default=0, metavar="COMPUTERS")
    parser.add_argument("--liar-stays", action="store_true", help="and holds the vote up")
    parser.add_argument("--resigned", action="store_true", help="those switched off resigned")
    parser.add_argument("--fault", choices=faults())
    parser.add_argument("--properties", nargs="+", choices=PROPERTIES, default=PROPERTIES)
    parser.add_argument("--minutes", type=int, default=3, help="when to give the search up")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where to leave the trail")
    arguments = vars(parser.parse_args())
    keep = arguments.pop("keep")
    plan = Search(**arguments)
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        finding = search(plan, folder)
    print(finding.report)
    if finding.violated and keep:
        print(f"To follow it, in {keep}: spin {' '.join(plan.definitions())} -t -g {MODEL.name}")
    return 1 if finding.violated or not finding.exhaustive else 0


def faults() -> list[str]:
    planted = MODEL.read_text().partition("The planted faults")[2].partition("#ifndef")[0]
    return [name.lower() for name in re.findall(r"#define (\w+)", planted)]


if __name__ == "__main__":
    sys.exit(main())
