"""One Chromium on a network of the tests' own. Loopback would hide what plain HTTP lacks."""

import socket
import subprocess
import sys
from contextlib import asynccontextmanager
from itertools import count

import pytest

from p2p_sequence.presenter.viewer import OWNER
from p2p_sequence.web.access import Access
from p2p_sequence.web.certificate import tls_context
from p2p_sequence.web.server import WebServer
from scripts import chromium
from tests.e2e.namespaces import Lan
from tests.web.laptop import laptop

LAPTOP = "10.7.0.1"
IN_THE_ROOM = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.xdist_group("browser")]
"""For `pytestmark`: the tests share one browser, and so one loop and one worker."""

# A socket stays in the namespace in which it was made, whichever process holds it.
_HAND_OVER_A_SOCKET = """
import socket, sys
listener = socket.create_server(("", int(sys.argv[1])))
socket.send_fds(socket.socket(fileno=0), [b"."], [listener.fileno()])
"""


def button(page, name):
    return page.get_by_role("button", name=name).first


def shows(page, text):
    return page.get_by_text(text).filter(visible=True).first.wait_for()


async def from_menu(page, name):
    await button(page, "Menu").tap()
    await button(page.get_by_role("dialog"), name).tap()


class Room:
    def __init__(self, processes):
        self.lan = Lan(processes)
        self._laptop = self.lan.computer(1)
        self._phones = self.lan.computer(100)
        # An IPv6 address arrives a second or two later, and Chromium then drops its requests.
        self._phones.run("echo 1 > /proc/sys/net/ipv6/conf/all/disable_ipv6")
        self._numbers = count(2)
        self.launcher = processes.folder / "chromium"
        enter = " ".join(self._phones.enter)
        self.launcher.write_text(f'#!/bin/sh\nexec {enter} {chromium.find_chromium()} "$@"\n')
        self.launcher.chmod(0o755)
        self.browser = None

    def another_laptop(self):
        return self.lan.computer(next(self._numbers))

    def listen(self, port="0"):
        """In this process, at `LAPTOP`."""
        mine, theirs = socket.socketpair()
        with mine, theirs:
            command = sys.executable, "-Sc", _HAND_OVER_A_SOCKET, port
            subprocess.run([*self._laptop.enter, *command], stdin=theirs, check=True)
            listener = socket.socket(fileno=socket.recv_fds(mine, 1, 1)[1][0])
        listener.setblocking(False)
        return listener

    async def serve(self, evening, kept, certificate=None):
        listener = self.listen(kept.get("port", "0"))
        return WebServer(evening, Access(kept), listener, certificate and tls_context(certificate))

    def laptop(self, **script):
        return laptop(self.serve, LAPTOP, **script)

    @asynccontextmanager
    async def game(self, phone, **script):
        """Grace's phone against Linus's laptop, at Ada's table. Grace is blue, and moves first."""
        async with self.laptop(guests=[], **script) as ada:
            ada.evening.act(OWNER, "stand", confirmed=True)
            await chromium.sit_down(phone, ada.join, "Grace")
            await ada.company.arrive("Linus")
            await phone.locator("[data-my-turn]").wait_for()
            yield ada

    def wifi(self, state):
        """`down` loses the laptop's packets without a word, and `up` brings it back."""
        change = "master lan" if state == "up" else "nomaster"
        self.lan.switch.set_up(f"ip link set dev port1 {change}")

    @asynccontextmanager
    async def devices(self):
        """Gives a maker of pages. A script's error or a breach of the policy fails the test."""
        faults, pages = [], []

        def on_console(message):
            if message.type == "error" and "Failed to load resource" not in message.text:
                faults.append(message.text)

        async def device(size=chromium.PHONE, **options):
            page = await chromium.new_device(
                self.browser, size, **{"reduced_motion": "reduce", **options}
            )
            page.context.on("weberror", lambda error: faults.append(error.error.stack))
            page.context.on("console", on_console)
            pages.append(page)
            return page

        try:
            yield device
        finally:
            for page in pages:
                await page.context.close()
        assert faults == []
