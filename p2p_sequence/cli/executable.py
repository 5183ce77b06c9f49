"""Where the single executable starts. It is also its own helper processes."""

import multiprocessing
import sys

from p2p_sequence.cli.main import run
from p2p_sequence.session import thinker

if __name__ == "__main__":
    multiprocessing.freeze_support()
    if sys.argv[1:] == [thinker.CHILD_FLAG]:
        thinker.serve()
    else:
        run()
