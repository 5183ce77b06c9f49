"""A computer's adapters, as its system would describe them."""

from ipaddress import ip_interface

import ifaddr

from p2p_sequence.network import adapters


def pretend(monkeypatch, named, *, routed=None, down=(), tunnels=()):
    """`named` gives each adapter's address, and `routed` the adapter with the default route."""
    addresses = {name: ip_interface(text) for name, text in {"lo": "127.0.0.1/8", **named}.items()}
    ipv6 = ifaddr.IP(("fe80::1", 0, 0), 64, "")
    listed = [ifaddr.Adapter(name, name, [_as_listed(at), ipv6]) for name, at in addresses.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: listed)
    monkeypatch.setattr(adapters, "_routed_from", lambda: routed and str(addresses[routed].ip))
    states = [adapters._State(name not in down, name in tunnels) for name in addresses]
    monkeypatch.setattr(adapters, "_states_of", lambda _: states)
    return listed


def _as_listed(address):
    ip = str(address.ip) if address.version == 4 else (str(address.ip), 0, 0)
    return ifaddr.IP(ip, address.network.prefixlen, "")
