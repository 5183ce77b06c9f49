"""Addresses that cannot be read, and mDNS that cannot be used. Both sides of a table see these."""

from p2p_sequence.language import Phrase, tr
from p2p_sequence.network.addresses import MDNS_PORT, NotAnAddress, NotAPort
from p2p_sequence.network.mdns import MdnsNeedsIpv4, MdnsPortHeld, MdnsUnusable
from p2p_sequence.presenter.wording.causes import Explanation, wording_of

_COPY_IT = Phrase("Write it as the host's lobby shows it, like 192.168.1.20 or 192.168.1.20:47474.")
_TYPE_IT = Phrase("Guests can still join by typing the host's address.")


@wording_of.register
def _not_an_address(_: NotAnAddress) -> Explanation:
    return Explanation(tr("That is not an address."), _COPY_IT())


@wording_of.register
def _not_a_port(_: NotAPort) -> Explanation:
    return Explanation(tr("The port in that address is not a number from 1 to 65535."), _COPY_IT())


@wording_of.register
def _mdns_port_held(_: MdnsPortHeld) -> Explanation:
    return Explanation(
        tr("Tables cannot be discovered: another program holds UDP port {port}.", port=MDNS_PORT),
        _TYPE_IT(),
    )


@wording_of.register
def _mdns_needs_ipv4(_: MdnsNeedsIpv4) -> Explanation:
    return Explanation(
        tr("Tables cannot be discovered: that needs IPv4, and this address is IPv6."), _TYPE_IT()
    )


@wording_of.register
def _mdns_unusable(_: MdnsUnusable) -> Explanation:
    return Explanation(
        tr("Tables cannot be discovered: this computer cannot use mDNS."), _TYPE_IT()
    )
