"""What `doctor` found, in words."""

from msgspec.structs import asdict

from p2p_sequence.language import Phrase, tr
from p2p_sequence.language.formats import listed
from p2p_sequence.network import findings
from p2p_sequence.network.addresses import MDNS_PORT
from p2p_sequence.presenter.wording.causes import Explanation
from p2p_sequence.presenter.wording.explain import explain

LABELS: dict[findings.Level, Phrase] = {
    "fine": Phrase("Fine:"),
    "note": Phrase("Note:"),
    "problem": Phrase("Problem:"),
}

_VPN_ADVICE = Phrase("Turn the VPN off, or turn on its setting that allows the local network.")
_ALLOW_LOCAL_NETWORK = Phrase(
    "In System Settings, under Privacy & Security and then Local Network, allow your terminal."
)
_NARROW_IT_DOWN = Phrase(
    "To narrow it down, run `p2p-sequence doctor ADDRESS` with the address in the host's lobby."
)

# For each kind of finding: what was found, and what to do. The braces take the finding's fields.
_WORDS: dict[type[findings.Finding], tuple[Phrase, Phrase | None]] = {
    findings.Connected: (Phrase("Connected through {adapter} ({address})."), None),
    findings.OnlyIpv6: (
        Phrase(
            "{adapter} ({address}) has only IPv6 to offer, so tables there cannot be discovered."
        ),
        Phrase("Phones can scan the QR code, and computers can join by the address in the lobby."),
    ),
    findings.Translated: (
        Phrase(
            "{adapter} ({address}) only stands in for IPv4. Nobody can reach it, so it is not "
            "offered."
        ),
        None,
    ),
    findings.InnerNetwork: (
        Phrase(
            "{adapter} ({address}) looks like this computer's own network, for containers, "
            "virtual machines or a hotspot."
        ),
        Phrase("Only devices on that network can use this address."),
    ),
    findings.VpnOn: (
        Phrase(
            "{adapter} ({address}) is a VPN or another tunnel, which can hide the local network."
        ),
        Phrase(
            "If tables in the room are not found, turn it off or let it allow the local network."
        ),
    ),
    findings.NoRouter: (
        Phrase("{adapter} ({address}) got no address from a router."),
        Phrase("Unless it is a direct cable, reconnect it."),
    ),
    findings.AdapterDown: (
        Phrase(
            "{adapter} ({address}) is switched off or unplugged, so its address is not offered."
        ),
        None,
    ),
    findings.NoNetwork: (
        Phrase("There is no network. Only players on this computer can share a table."),
        Phrase("To play with other computers or with phones, join their network."),
    ),
    findings.LoopbackChosen: (
        Phrase("Only players on this computer can share a table."),
        Phrase("Leave out --bind to use the network."),
    ),
    findings.BindUnknown: (
        Phrase("{bind} is not one of this computer's IPv4 addresses."),
        Phrase("Discovery needs one: run `p2p-sequence doctor` without --bind to list them."),
    ),
    findings.PortFree: (Phrase("TCP port {port} is free for a table."), None),
    findings.PortTaken: (
        Phrase("TCP port {port} is in use, by a game in progress or another program."),
        Phrase("A new table needs another port, which guests who type its address must include."),
    ),
    findings.PortForbidden: (
        Phrase("TCP port {port} cannot be opened: {reason}."),
        Phrase("Choose another --port or --bind."),
    ),
    findings.TableHere: (Phrase("{name}'s table is on this computer, on port {port}."), None),
    findings.PagesNotServed: (
        Phrase(
            "TCP port {port} is free for phones. They can connect once a table is run with --web."
        ),
        None,
    ),
    findings.PagesServed: (
        Phrase("TCP port {port} is in use, probably by the pages for phones, at {host}:{port}."),
        Phrase(
            "If a phone cannot open them, put it on this computer's Wi-Fi, not on guest Wi-Fi "
            "or mobile data, and turn off its VPN. Then check that this computer's firewall "
            "allows TCP port {port}. If all else fails, join this computer to the phone's "
            "hotspot."
        ),
    ),
    findings.MdnsPortFree: (Phrase("UDP port {mdns_port} is available for discovery."), None),
    findings.MulticastWorks: (Phrase("This computer can use multicast on {adapter}."), None),
    findings.MulticastDropped: (
        Phrase("A multicast probe on {adapter} was dropped, probably by a firewall."),
        Phrase("Make sure that it allows UDP port {mdns_port}."),
    ),
    findings.MulticastFails: (
        Phrase("Multicast does not work on {adapter}: {reason}."),
        Phrase("Suspect a firewall or a VPN. Joining by the host's address needs no multicast."),
    ),
    findings.LocalNetworkDenied: (
        Phrase("macOS does not let this program use the local network."),
        _ALLOW_LOCAL_NETWORK,
    ),
    findings.TableAnswers: (
        Phrase("{name}'s table answers at {where}."),
        Phrase(
            "If a bare `join` misses it, the network blocks multicast. Run: p2p-sequence join "
            "{where}"
        ),
    ),
    findings.RelayNotTried: (
        Phrase("The relay for friends far away was not tried."),
        Phrase("To try it, run `p2p-sequence doctor --internet`."),
    ),
    findings.RelayWorks: (
        Phrase("The relay {relay} works, and answers in {milliseconds} ms."),
        None,
    ),
    findings.NotARelay: (
        Phrase("{relay} answers, but does not relay."),
        Phrase("Check its port, or name another relay with --relay."),
    ),
    findings.InvitationAnswered: (Phrase("The table of that invitation answers."), None),
    findings.UnknownName: (
        Phrase("No computer called {name} is known here."),
        Phrase("Type the numeric address that the host's lobby shows."),
    ),
}

_FIREWALLS = {
    "windows": (
        Phrase("Windows blocks guests and phones on a network marked Public."),
        Phrase("Mark this network Private in Settings, and allow Python through the firewall."),
    ),
    "macos": (
        Phrase("macOS privacy settings or its firewall can block guests and phones."),
        Phrase("In System Settings, allow your terminal under Local Network, and Python too."),
    ),
    "ufw": (
        Phrase("The ufw firewall is on."),
        Phrase("To let guests and phones in, run: sudo ufw allow {table_port},{web_port}/tcp"),
    ),
    "firewalld": (
        Phrase("The firewalld firewall seems to be on."),
        Phrase("Allow TCP ports {table_port} and {web_port}, and UDP port {mdns_port}."),
    ),
}

_SUSPECTS = {
    "no table": (
        Phrase("{host} is there, but has no table on port {port}."),
        Phrase(
            "Check that `host` is running, and the port in its lobby; else suspect its firewall."
        ),
    ),
    "inner network": (
        Phrase("{host} lies in a virtual network inside this computer."),
        Phrase("Try another of the addresses in the host's lobby."),
    ),
    "vpn": (
        Phrase("{host} does not answer. The likely cause is this computer's VPN."),
        _VPN_ADVICE,
    ),
    "other network": (
        Phrase("{host} does not answer, and is on another network, such as guest Wi-Fi."),
        Phrase(
            "In one room, put both computers on one network; a phone's hotspot will do. From "
            "far away, ask the host for the invitation that `p2p-sequence host --internet` "
            "shows."
        ),
    ),
    "isolation": (
        Phrase("{host} is on this network, but cannot be seen. The likely cause is guest Wi-Fi."),
        Phrase("Check the address and the host's firewall, or try a phone's hotspot."),
    ),
    "local network": (
        Phrase(
            "{host} cannot be reached. The likely cause is that macOS denies the local network."
        ),
        _ALLOW_LOCAL_NETWORK,
    ),
    "firewall": (
        Phrase("{host} is on this network, but silent. The likely cause is its firewall."),
        Phrase("Allow TCP port {port} there. Guest Wi-Fi looks the same: try a phone's hotspot."),
    ),
}


def describe(finding: findings.Finding) -> Explanation:
    """The advice is empty where there is nothing to do."""
    match finding:
        case findings.Failed(failure):
            return explain(failure)
        case findings.ReachedButRefused(failure):
            cause, advice = explain(failure)
            return Explanation(" ".join((cause, tr("The network itself is fine."))), advice)
        case findings.TablesFound(names):
            return Explanation(tr("Open tables: {names}.", names=listed(names)), "")
        case findings.GamesFound(names):
            return Explanation(tr("Games in progress: {names}.", names=listed(names)), "")
        case findings.NothingFound(vpn):
            suspects = (
                tr("If one is open, suspect the VPN, guest Wi-Fi or the host's firewall.")
                if vpn
                else tr("If one is open, suspect guest Wi-Fi or the host's firewall.")
            )
            return Explanation(tr("No open table was found."), f"{suspects} {_NARROW_IT_DOWN()}")
        case findings.Firewall():
            templates: tuple[Phrase, Phrase | None]
            templates = _FIREWALLS[finding.kind]
        case findings.Unanswered():
            templates = _SUSPECTS[finding.suspect]
        case _:
            templates = _WORDS[type(finding)]
    places = {**asdict(finding), "mdns_port": MDNS_PORT}
    return Explanation(*(template(**places) for template in templates if template))
