"""A computer's adapters, as its system would describe them."""

from ipaddress import IPv4Interface

import ifaddr

from p2p_sequence.network import adapters


def pretend(monkeypatch, named, *, routed=None, down=(), tunnels=()):
    """`named` gives each adapter's address, and `routed` the adapter with the default route."""
    addresses = {name: IPv4Interface(text) for name, text in {"lo": "127.0.0.1/8", **named}.items()}
    ipv6 = ifaddr.IP(("::1", 0, 0), 128, "")
    listed = [
        ifaddr.Adapter(name, name, [ifaddr.IP(str(at.ip), at.network.prefixlen, name), ipv6])
        for name, at in addresses.items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: listed)
    monkeypatch.setattr(adapters, "_routed_from", lambda: routed and str(addresses[routed].ip))
    monkeypatch.setattr(
        adapters, "_state_of", lambda it: adapters._State(it.name not in down, it.name in tunnels)
    )
