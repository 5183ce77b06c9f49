"""A phone with no browser: given a link and a name, it asks for a seat and plays it idly.

It makes the requests that the page makes, and ends when the laptop closes the connection.
"""

import asyncio
import sys
from contextlib import suppress

import aiohttp

from scripts.web_client import WebClient


async def play(link, name):
    done = set()

    def due(model):
        wanted = (each for each in model["actions"] if each["name"] in ("sit", "take_seat", "move"))
        return next((each for each in wanted if (each["name"], each["subject"]) not in done), None)

    async with WebClient(link) as phone:
        while True:
            action = await phone.until(due)
            done.add((action["name"], action["subject"]))
            value = phone.model["hand"]["legal"][0]["move"] if action["name"] == "move" else name
            # A refusal means that the table has moved on, and then another model is on its way.
            await phone.send(action, value)


if __name__ == "__main__":
    with suppress(ConnectionError, aiohttp.ClientError):
        asyncio.run(play(*sys.argv[1:]))
