"""The weakest yardstick: any legal move, all equally likely."""

import json
import random
import sys

for text in sys.stdin:
    if (event := json.loads(text))["event"] == "turn":
        # Seeded by the position, so that a match can be repeated.
        print(random.Random(text).choice(event["legal"]), flush=True)
