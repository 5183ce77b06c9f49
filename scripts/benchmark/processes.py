"""Real peers as child processes, driven over --json."""

import asyncio
import json
import re
import sys
import tempfile
import time
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

PROGRAM = sys.executable, "-m", "p2p_sequence"
LIMIT = 300


class Player:
    def __init__(self, process, turns):
        self.process = process
        self._events = asyncio.Queue()
        self._reader = asyncio.create_task(self._read(turns))

    async def _read(self, turns):
        async for line in self.process.stdout:
            event = json.loads(line) | {"at": time.perf_counter(), "player": self}
            if event["event"] == "seated":
                event["cpu"] = self.cpu()
            (turns if event["event"] in ("turn", "end") else self._events).put_nowait(event)

    async def wait_for(self, name):
        async with asyncio.timeout(LIMIT):
            while (event := await self._events.get())["event"] != name:
                if event["event"] == "error":
                    raise RuntimeError(event["message"])
        return event

    def cpu(self):
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(path.read_text().split()[0]) for path in threads) / 1e9

    def peak_memory(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024


class Table:
    def __init__(self, stack, folder):
        self.players = []
        self.turns = asyncio.Queue()
        self._stack = stack
        self._folder = folder

    async def launch(self, *arguments):
        name = f"player{len(self.players)}"
        common = "--json", "--bind", "127.0.0.1", "--port", "0", "--name", name
        process = await asyncio.create_subprocess_exec(
            *(*PROGRAM, *map(str, arguments), *common, "--data-dir", f"{self._folder}/{name}"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
        )
        self._stack.push_async_callback(_stop, process)
        self.players.append(Player(process, self.turns))
        return self.players[-1]

    async def delayed(self, port, seconds):
        """A port that leads to `port`, with this much delay in each direction."""
        loop = asyncio.get_running_loop()

        async def carry(reader, writer):
            with suppress(OSError):
                while data := await reader.read(1 << 16):
                    loop.call_later(seconds, lambda d=data: writer.is_closing() or writer.write(d))
            loop.call_later(seconds, writer.close)

        async def serve(reader, writer):
            with suppress(OSError, asyncio.CancelledError):
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
                await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer))

        server = await asyncio.start_server(serve, "127.0.0.1", 0)
        self._stack.callback(server.close)
        return server.sockets[0].getsockname()[1]

    async def relay(self):
        """The port of a real transit relay, on loopback."""
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "twisted", "transitrelay", "--port=tcp:0:interface=127.0.0.1"),
            stdout=asyncio.subprocess.PIPE,
        )
        self._stack.push_async_callback(_stop, process)
        async for line in process.stdout:
            if port := re.search(rb"starting on (\d+)", line):
                return int(port[1])
        raise RuntimeError("the relay did not start")

    async def next_turn(self):
        return await asyncio.wait_for(self.turns.get(), LIMIT)


async def _stop(process):
    with suppress(ProcessLookupError):
        process.kill()
    await process.wait()


@asynccontextmanager
async def table():
    async with AsyncExitStack() as stack:
        yield Table(stack, stack.enter_context(tempfile.TemporaryDirectory()))
