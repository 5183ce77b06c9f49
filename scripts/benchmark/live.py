"""Measurements of games between real processes."""

import asyncio
import os
import resource
import subprocess
import sys
import time
from contextlib import AsyncExitStack, nullcontext
from pathlib import Path
from statistics import mean, median
from types import SimpleNamespace

from p2p_sequence.bots.levels import choose
from p2p_sequence.console.json.turn_event import read_turn
from scripts.benchmark.baselines import Baselines
from scripts.benchmark.processes import PROGRAM, table

USAGE = "-m", "p2p_sequence", "--help"
IMPORTS = "import zeroconf.asyncio, cryptography.x509, msgpack, btclib_secp256k1.keys, platformdirs"
"""What `join --json` depends on. prompt_toolkit is left out, since that command never loads it."""


async def game(computers, *, moves=30, delay=0, idle=0, finish=False, baselines=False):
    """With `baselines`, they are sampled during the deal and the moves, at a cost in wall time."""
    found = SimpleNamespace()

    def beside():
        return Baselines().sampling() if baselines else nullcontext()

    async with table() as peers:
        target = () if finish else ("--sequences", 4)
        host = await peers.launch("host", "--players", computers, *target)
        port = (await host.wait_for("listening"))["port"]
        port = await peers.delayed(port, delay) if delay else port
        for _ in range(computers - 1):
            # Whoever came before has finished starting up, as at a real table.
            await asyncio.sleep(0.5)
            before = [each.cpu() for each in peers.players]
            guest = await peers.launch("join", f"127.0.0.1:{port}")
            seated = await guest.wait_for("seated")
        before.append(seated["cpu"])
        with beside() as found.deal_base:
            starts = [await each.wait_for("start") for each in peers.players]
        found.deal = max(start["at"] for start in starts) - seated["at"]
        found.deal_cpu = _spent(peers, before)

        turn = await peers.next_turn()
        await asyncio.sleep(4)
        if idle:
            before = [each.cpu() for each in peers.players]
            await asyncio.sleep(idle)
            found.idle = _spent(peers, before) / idle
        before, waits = [each.cpu() for each in peers.players], []
        with beside() as found.move_base:
            while len(waits) < moves and turn["event"] == "turn":
                spent, found.memory = _spent(peers, before), _memory(peers)
                found.move_cpu = spent / max(1, len(waits))
                turn, wait = await _timed_move(peers, turn)
                waits.append(wait)
        found.move = median(waits)
        while finish and turn["event"] == "turn":
            _answer(turn)
            turn = await peers.next_turn()
        if finish:
            found.record = await asyncio.to_thread(Path(turn["record"]).read_bytes)
        return found


async def deal(seats):
    async with table() as peers:
        seated = await _seat_two_computers(peers, seats)
        return max([(await each.wait_for("start"))["at"] for each in peers.players]) - seated["at"]


async def through_a_relay(delay, moves=12):
    """Two computers, with this much delay from one to the other: half on each side of the relay."""
    async with table() as peers:
        relay = f"127.0.0.1:{await peers.delayed(await peers.relay(), delay / 2)}"
        # They could reach each other directly, but a link that stands is never replaced.
        host = await peers.launch("host", "--sequences", 4, "--relay", relay, "--no-discovery")
        invitation = (await host.wait_for("listening"))["invitation"]
        await asyncio.sleep(1)
        launched = time.perf_counter()
        guest = await peers.launch("join", invitation, "--no-discovery")
        seated = (await guest.wait_for("seated"))["at"]
        dealt = max([(await each.wait_for("start"))["at"] for each in peers.players])
        turn, waits = await peers.next_turn(), []
        for _ in range(moves):
            await asyncio.sleep(2 * delay)
            turn, wait = await _timed_move(peers, turn)
            waits.append(wait)
        return seated - launched, dealt - seated, median(waits)


async def moves_in_turn(*sizes, moves=30):
    """The median move at tables of two computers. Each size is the seats at one computer.

    The tables take turns move by move, so that a drift in the machine's speed meets all alike.
    """
    async with AsyncExitStack() as stack:
        turns = {}
        for seats in sizes:
            peers = await stack.enter_async_context(table())
            await _seat_two_computers(peers, seats)
            # Otherwise the kernel often wakes one on the other's core, to wait until that is idle.
            for player, core in zip(peers.players, os.sched_getaffinity(0), strict=False):
                os.sched_setaffinity(player.process.pid, {core})
            turns[peers] = await peers.next_turn()
        await asyncio.sleep(1)
        waits = {peers: [] for peers in turns}
        for _ in range(moves):
            for peers, turn in turns.items():
                if turn["event"] == "turn":
                    turns[peers], wait = await _timed_move(peers, turn)
                    waits[peers].append(wait)
        return tuple(map(median, waits.values()))


async def _seat_two_computers(peers, seats):
    holding = ("--seats", seats) if seats > 1 else ()
    host = await peers.launch("host", "--players", 2 * seats, "--sequences", 4, *holding)
    port = (await host.wait_for("listening"))["port"]
    await asyncio.sleep(0.5)
    return await (await peers.launch("join", f"127.0.0.1:{port}", *holding)).wait_for("seated")


async def _timed_move(peers, turn):
    """The next turn, and the seconds until it had come and every computer had shown the move."""
    sent, turn = _answer(turn), await peers.next_turn()
    # The next turn may be at the same computer, before the others have the move.
    shown = [(await each.wait_for("move"))["at"] for each in peers.players]
    return turn, max(turn["at"], *shown) - sent


def _answer(turn):
    move = choose(read_turn(turn), "normal", 0, lambda: True)
    sent = time.perf_counter()
    turn["player"].process.stdin.write(f"{move}\n".encode())
    return sent


def _spent(peers, before):
    return mean(each.cpu() - start for each, start in zip(peers.players, before, strict=True))


def _memory(peers):
    return max(each.peak_memory() for each in peers.players)


async def launch_to_seated():
    """With no address, and the host on a random port, so that only mDNS can find it."""
    async with table() as peers:
        host = await peers.launch("host", "--players", 3)
        await host.wait_for("listening")
        await asyncio.sleep(2.5)
        start = time.perf_counter()
        guest = await peers.launch("join")
        return (await guest.wait_for("seated"))["at"] - start


def wall_time(*arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def verify_cpu(path):
    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    subprocess.run([*PROGRAM, "verify", path], stdout=subprocess.DEVNULL, check=True)
    return used() - before
