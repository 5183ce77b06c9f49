"""Computers made of namespaces. They need no privilege, and nothing leaves them."""

import shutil
import subprocess
import sys

import pytest


def adapter(name, address):
    """A script that adds an adapter which is up, and which leads to no other computer."""
    return (
        f"ip link add name {name} type veth peer name {name}-end\nip link set dev {name}-end up\n"
        + _brought_up(name, address)
    )


def _brought_up(name, address):
    """The kernel can take a second to call an adapter running."""
    return (
        f"ip address add {address} dev {name}\nip link set dev {name} up\n"
        f"until ip link show dev {name} | grep -q 'state UP'; do sleep 0.05; done\n"
    )


class Namespace:
    def __init__(self, evening, *unshare):
        if sys.platform != "linux" or not all(map(shutil.which, ("unshare", "nsenter", "ip"))):
            pytest.skip("needs Linux, with unshare, nsenter and ip")
        # It lasts as long as `cat`, which ends with its input however the test does.
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [*unshare, "sh", "-c", "ip link set dev lo up && echo up && exec cat"]
        holder = evening.resources.enter_context(subprocess.Popen(command, **pipes))
        if not holder.stdout.readline():
            pytest.skip(f"namespaces cannot be made here: {holder.stderr.read().decode()}")
        self._evening = evening
        self.pid = holder.pid
        self.enter = ("nsenter", "-t", str(self.pid), "-U", "-n", "-m", "--preserve-credentials")

    def run(self, script):
        return subprocess.run([*self.enter, "sh", "-ec", script], capture_output=True, timeout=60)

    def set_up(self, script):
        done = self.run(script)
        assert done.returncode == 0, done.stderr

    def keep_running(self, program):
        """Run some Python, and keep what it has opened until the process's input is closed."""
        program += "\nimport sys; print(flush=True); sys.stdin.read()"
        pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        process = subprocess.Popen([*self.enter, sys.executable, "-c", program], **pipes)
        assert self._evening.resources.enter_context(process).stdout.readline()
        return process

    def hold_mdns_port(self):
        """As a program does that will not share it."""
        return self.keep_running(
            "import socket; held = socket.socket(type=socket.SOCK_DGRAM); held.bind(('', 5353))"
        )

    def require(self, script):
        if (done := self.run(script)).returncode:
            pytest.skip(f"this kernel refuses: {done.stderr.decode()}")


def lone_computer(evening):
    """With loopback and no other network."""
    return Namespace(evening, "unshare", "-rnm")


class Lan:
    def __init__(self, evening, switch=None):
        self._evening = evening
        self.switch = switch or lone_computer(evening)
        self.switch.require(
            "ip link add name lan type bridge mcast_snooping 0; ip link set dev lan up\n"
            "ip link add name probe type veth peer name eborp"
        )

    def computer(self, number, network="10.7.0"):
        """At address N of the network, and with the same Docker address as every other."""
        computer = Namespace(self._evening, *self.switch.enter, "unshare", "-nm")
        self.switch.set_up(
            f"ip link add name port{number} type veth peer name eth0 netns {computer.pid}\n"
            f"ip link set dev port{number} master lan up"
        )
        computer.set_up(
            adapter("docker0", "172.17.0.1/16") + _brought_up("eth0", f"{network}.{number}/24")
        )
        return computer

    def isolate(self, *numbers):
        """These cannot reach each other, as on guest Wi-Fi, though they reach the rest."""
        for number in numbers:
            self.switch.require(f"ip link set dev port{number} type bridge_slave isolated on")


class Internet:
    """Homes behind NATs, which all use the same private addresses, and one server between them."""

    SERVER = "10.99.0.1"

    def __init__(self, evening):
        self._evening, self._core = evening, Lan(evening)
        self.server = self._core.computer(1, "10.99.0")
        if not shutil.which("nft"):
            pytest.skip("needs nft")

    def home(self, number, computers):
        router = self._core.computer(number, "10.99.0")
        inside = Lan(self._evening, router)
        router.require(
            "ip address add 192.168.1.1/24 dev lan; echo 1 > /proc/sys/net/ipv4/ip_forward\n"
            "nft 'table ip home { chain out { type nat hook postrouting priority 100; "
            "oifname eth0 masquerade; }; chain in { type filter hook forward priority 0; "
            "iifname eth0 ct state new drop; }; }'"
        )
        made = [inside.computer(20 + n, "192.168.1") for n in range(computers)]
        for computer in made:
            computer.set_up("ip route add default via 192.168.1.1")
        return made
