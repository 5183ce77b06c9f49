"""Seat any bot at a real table, by joining the two programs' pipes.

python examples/seat.py "python examples/neighbour_bot.py" join --name Robot
"""

import shlex
import subprocess
import sys

if len(sys.argv) < 3:
    sys.exit('Usage: python examples/seat.py "BOT COMMAND" host|join|solo|resume [FLAGS]')
command = sys.argv[1] if sys.platform == "win32" else shlex.split(sys.argv[1])
game = [sys.executable, "-m", "p2p_sequence", *sys.argv[2:], "--json"]
with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as bot:
    sys.exit(subprocess.run(game, stdin=bot.stdout, stdout=bot.stdin).returncode)
