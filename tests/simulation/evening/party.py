"""One seed of a whole evening: the lobby, a game, the closing screen and a rematch.

The game's own faults have their seeds elsewhere. Here trouble strikes as one stage gives way to the
next, since that is where links change hands.
"""

import asyncio
import random
from collections import Counter
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from p2p_sequence.rules.settings import Settings
from p2p_sequence.session import opening
from p2p_sequence.session.lobby.common import CHAT_BACKLOG
from p2p_sequence.session.options import Options, Setup
from p2p_sequence.session.people import LocalPlayer
from tests.memory.machines import Machine, SimulatedLoop
from tests.memory.world import World
from tests.simulation.evening.person import Person
from tests.simulation.watch import Broken, require
from tests.table.memo import shared_verifications

TIME_TO_FINISH = 900.0
MOST_MISHAPS = 8
MISHAPS = ("sleeps", "sleeps", "goes offline", "goes offline", "moves", "stops", "crashes")
PORT = 47474


class Party:
    games = 2

    def __init__(self, seed: int) -> None:
        rng = self._rng = random.Random(f"evening {seed}")
        self.seed = seed
        self.tally: Counter[str] = Counter()
        self.diary: list[str] = []
        self.lobby_was_left = False
        """From then on a line of chat may be lost on its way, though never repeated."""
        self.settings = Settings.choose(rng.choice((2, 3, 3, 4, 4)), target=1)
        computers = rng.randint(2, self.settings.players)
        spare = self.settings.players - computers
        self._bots = rng.randint(0, spare)
        extra = Counter(rng.choices(range(computers), k=spare - self._bots))
        self._seats = [1 + extra[n] for n in range(computers)] + [0] * (rng.random() < 0.3)
        self._code = rng.choice((None, None, None, "open sesame"))
        self._spite = rng.choice((0.1, 0.25, 0.5))
        self._best_of = 5 if seed % 2 else 1
        self._addresses = (f"192.0.2.{n}" for n in count(1))

    def __str__(self) -> str:
        return f"seats {self._seats}, {self._bots} bots; {'; '.join(self.diary)}"

    def run(self) -> "Party":
        """Raises `Broken`, or whatever a session raised."""
        loop = self.loop = SimulatedLoop()
        with TemporaryDirectory() as folder, shared_verifications({}):
            self._world = World(loop, Path(folder), self.seed)
            with self._world.in_place(), asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(self._evening())
        return self

    def reached(self, person: Person, stage: str) -> None:
        """Perhaps something befalls this person, or another, at about this moment."""
        rng = self._rng
        if len(self.diary) < MOST_MISHAPS and rng.random() < self._spite:
            victim = rng.choice((person, rng.choice(self.people)))
            kind = rng.choice(MISHAPS)
            seconds = rng.choice((1, 4, 15, 15, 30, 75))
            self.diary.append(f"{victim.name} {kind} for {seconds} s at {person.name}'s {stage}")
            self.tally[f"mishaps at the {stage} stage"] += 1
            self.loop.later(
                rng.choice((0, 0.05, 1)) * rng.random(), self._befall, victim, kind, seconds
            )

    def _befall(self, person: Person, kind: str, seconds: float) -> None:
        machine = person.machine
        if kind == "sleeps":
            self.loop.put_to_sleep(machine, seconds, clock_stops=self._rng.random() < 0.7)
        elif kind in ("stops", "crashes"):
            person.stop_and_resume(seconds, crashes=kind == "crashes")
        else:
            machine.offline_until = max(machine.offline_until, self.loop.now + seconds)
            machine.address = next(self._addresses) if kind == "moves" else machine.address

    async def _evening(self) -> None:
        self.people = [self._person(n, seats) for n, seats in enumerate(self._seats)]
        tasks = []
        try:
            for person in self.people:
                tasks.append(asyncio.create_task(person.attend(), context=person.machine.context()))
                await asyncio.sleep(self._rng.uniform(0.01, 3))
            while not (all(map(self._has_had_enough, self.people)) and self._are_at_one_table()):
                self._check_all_are_there(tasks)
                await asyncio.sleep(1)
            self._check_outcome()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    def _person(self, number: int, seats: int) -> Person:
        name, rng = f"c{number}", self._rng
        kinds = [rng.choice(("keyboard", "phone")) for _ in range(seats)]
        everyone = [LocalPlayer(f"{name} p{n}", f"{name} p{n}", it) for n, it in enumerate(kinds)]
        phones = [player for player in everyone if player.kind == "phone"]
        players = tuple(player for player in everyone if player.kind != "phone")
        self.tally["phones"] += len(phones)
        folder = self._world.folder / name
        options = Options(
            folder, name, self._code, level="easy", attended=True, asks=True, players=players
        )

        def host():
            return opening.host(
                options, replace(Setup.usual(self.settings), best_of=self._best_of), self._bots
            )

        def join():
            return opening.join(options, f"{self.people[0].machine.address}:{PORT}")

        return Person(
            self, Machine(next(self._addresses)), options, phones, join if number else host
        )

    def _has_had_enough(self, person: Person) -> bool:
        """A watcher may have missed a game, but must be back with the others and know of it."""
        lobby = person.session.view.lobby
        together = not person.is_stopped and lobby and lobby.connected and lobby.full
        together = together and len(lobby.computers) == len(self.people)
        return bool(together) and person.stage[1] == self.games

    def _are_at_one_table(self) -> bool:
        """Until a guest hears from its host, it shows only the lobby that it expects."""
        return len({person.session.machine.state.stage.plan for person in self.people}) == 1

    def _check_all_are_there(self, tasks: list[asyncio.Task]) -> None:
        for person, task in zip(self.people, tasks, strict=True):
            if task.done():
                raise Broken(
                    f"{person.name} was thrown out: {task.exception()!r}"
                ) from task.exception()
        require(
            not self._world.stray_errors, f"an error went unhandled: {self._world.stray_errors[:1]}"
        )
        stages = {person.name: person.stage for person in self.people}
        require(self.loop.now < TIME_TO_FINISH, f"the evening is stuck: {stages}")

    def _check_outcome(self) -> None:
        players = [person for person in self.people if person.plays]
        scores = [person.session.view.score for person in self.people]
        results = {tuple((it.table, it.winner, it.claimed) for it in each.games) for each in scores}
        require(len(results) == 1, "the running scores differ")
        require(not any(game.claimed for game in scores[0].games), "a game ended in a claim")
        for person, score in zip(self.people, scores, strict=True):
            tallies = set(score.tallies)
            whole = len(tallies) == self.settings.players and tallies == set(scores[0].tallies)
            # A watcher who misses a lobby can only go by names.
            excused = self.tally["renamings"] and not person.plays
            require(whole or excused, f"{person.name} has lost track of who is who: {tallies}")
        if self._best_of > 1:
            matches = [person.session.view.lobby.match for person in players]
            kept = {(match.played, match.wins) for match in matches}
            require(kept == {(self.games, matches[0].wins)}, f"the match was not kept: {kept}")
        seats = {tuple(it and it.name for it in p.session.view.lobby.seats) for p in self.people}
        require(len(seats) == 1 and None not in seats.pop(), "the seats were not all kept")
        # One who was away is sent only so many lines.
        too_many = sum(len(each.said) for each in players) > CHAT_BACKLOG
        for person in players:
            for line in (line for each in players for line in each.said):
                heard = person.heard[line]
                in_order = heard == 1 or (heard == 0 and (self.lobby_was_left or too_many))
                require(in_order, f"{person.name} heard {line!r} {heard} times")
        self.tally["games"] += self.games
        self.tally["lines of chat"] += sum(len(person.said) for person in players)
