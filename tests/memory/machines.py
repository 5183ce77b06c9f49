"""Computers that share one event loop, on which time passes only when none of them has work."""

import asyncio
import selectors
from contextvars import Context, ContextVar
from dataclasses import dataclass

from p2p_sequence.errors import Failure

MIDNIGHT = 1_800_000_000.0
"""The time of day at which every evening begins."""
MOST_WAITS = 200_000
"""After so many, a test is taken to wait for ever, which heartbeats would otherwise allow."""


@dataclass(eq=False)
class Machine:
    address: str
    home: str = ""
    """Machines in different homes can reach each other only through a relay."""
    asleep_until: float = 0.0
    offline_until: float = 0.0
    lost: float = 0.0
    """Seconds for which its monotonic clock has stood still."""
    mdns_trouble: Failure | None = None
    """While it has any, it neither announces nor sees announcements."""

    def context(self) -> Context:
        """Whatever runs in it, and every task that it starts, runs on this machine."""
        context = Context()
        context.run(THIS_MACHINE.set, self)
        return context


OUTSIDE = Machine("")
"""Where the simulation itself runs. Nothing ever befalls it."""
THIS_MACHINE = ContextVar("machine", default=OUTSIDE)


class _Skipper(selectors.SelectSelector):
    """In place of waiting, it moves the time on."""

    now = 0.0
    waits = 0

    def select(self, timeout=None):
        if timeout is None:
            raise RuntimeError("every task is waiting, and no timer will ever wake one")
        self.waits += timeout > 0
        if timeout > 0 and self.waits == MOST_WAITS:
            raise RuntimeError("the timers go on, and the test never ends")
        self.now += timeout
        return []


class SimulatedLoop(asyncio.SelectorEventLoop):
    def __init__(self) -> None:
        self._skipper = _Skipper()
        super().__init__(self._skipper)

    @property
    def now(self) -> float:
        return self._skipper.now

    def time(self) -> float:
        """The monotonic clock of the machine that asks."""
        return self.now - THIS_MACHINE.get().lost

    def time_of_day(self) -> float:
        return MIDNIGHT + self.now

    def call_at(self, when, callback, *arguments, context=None):
        machine = THIS_MACHINE.get() if context is None else context.get(THIS_MACHINE, OUTSIDE)

        def arm():
            # A real timer is never exactly on time, and code that waits for one relies on that.
            due = max(when + machine.lost, machine.asleep_until, self.now) + 1e-4
            return super(SimulatedLoop, self).call_at(due, fire, context=context)

        def fire():
            if handle.cancelled():
                return
            if self.now < max(when + machine.lost, machine.asleep_until):
                arm()
            else:
                callback(*arguments)

        handle = arm()
        return handle

    def run_in_executor(self, executor, function, *arguments):
        """At once, since time would race ahead of a thread."""
        future = self.create_future()
        try:
            future.set_result(function(*arguments))
        except Exception as error:  # noqa: BLE001
            future.set_exception(error)
        return future

    def later(self, seconds: float, action, *arguments) -> None:
        """On no machine, so that no sleep delays it."""
        self.call_at(self.now + seconds, action, *arguments, context=Context())

    def put_to_sleep(self, machine: Machine, seconds: float, *, clock_stops: bool) -> None:
        if machine.asleep_until <= self.now:
            machine.asleep_until = self.now + seconds
            machine.lost += seconds if clock_stops else 0
