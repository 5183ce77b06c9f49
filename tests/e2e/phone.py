"""A phone with no browser: given a link and a name, it asks for a seat and plays it idly.

It makes the requests that the page makes, and ends when the laptop closes the connection.
"""

import json
import secrets
import sys
from contextlib import suppress
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener


def play(link, name):
    origin, token = link.split("/#")
    headers = {"Authorization": f"Bearer phone.{token}.{secrets.token_hex(16)}", "Origin": origin}
    opener, model, done = build_opener(ProxyHandler({})), {}, set()

    def act(action, value):
        if (key := (action["name"], action["subject"])) not in done:
            done.add(key)
            body = {"name": key[0], "subject": key[1], "value": value, "confirmed": True}
            # The table may have moved on since this model, and then another is on its way.
            with suppress(HTTPError):
                opener.open(Request(f"{origin}/api/act", json.dumps(body).encode(), headers))

    for line in opener.open(Request(f"{origin}/api/models", headers=headers)):
        if line.startswith(b"data:"):
            model |= json.loads(line.removeprefix(b"data:"))
            for action in model["actions"]:
                if action["name"] in ("sit", "take_seat"):
                    act(action, name)
                elif action["name"] == "move":
                    act(action, model["hand"]["legal"][0]["move"])


if __name__ == "__main__":
    play(*sys.argv[1:])
