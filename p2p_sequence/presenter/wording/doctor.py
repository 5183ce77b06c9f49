"""What `doctor` found, in words."""

from msgspec.structs import asdict

from p2p_sequence.network import findings
from p2p_sequence.network.addresses import MDNS_PORT
from p2p_sequence.presenter.wording.causes import Explanation
from p2p_sequence.presenter.wording.explain import explain

LABELS: dict[findings.Level, str] = {"fine": "Fine:", "note": "Note:", "problem": "Problem:"}

_VPN_ADVICE = "Turn the VPN off, or turn on its setting that allows the local network."
_ALLOW_LOCAL_NETWORK = (
    "In System Settings, under Privacy & Security and then Local Network, allow your terminal."
)
_NARROW_IT_DOWN = (
    "To narrow it down, run `p2p-sequence doctor ADDRESS` with the address in the host's lobby."
)

# For each kind of finding: what was found, and what to do. The braces take the finding's fields.
_WORDS: dict[type[findings.Finding], tuple[str, str]] = {
    findings.Connected: ("Connected through {adapter} ({address}).", ""),
    findings.OnlyIpv6: (
        "{adapter} ({address}) has only IPv6 to offer, so tables there cannot be discovered.",
        "Phones can scan the QR code, and computers can join by the address in the lobby.",
    ),
    findings.Translated: (
        "{adapter} ({address}) only stands in for IPv4. Nobody can reach it, so it is not offered.",
        "",
    ),
    findings.InnerNetwork: (
        "{adapter} ({address}) looks like this computer's own network, for containers, virtual "
        "machines or a hotspot.",
        "Only devices on that network can use this address.",
    ),
    findings.VpnOn: (
        "{adapter} ({address}) is a VPN or another tunnel, which can hide the local network.",
        "If tables in the room are not found, turn it off or let it allow the local network.",
    ),
    findings.NoRouter: (
        "{adapter} ({address}) got no address from a router.",
        "Unless it is a direct cable, reconnect it.",
    ),
    findings.AdapterDown: (
        "{adapter} ({address}) is switched off or unplugged, so its address is not offered.",
        "",
    ),
    findings.NoNetwork: (
        "There is no network. Only players on this computer can share a table.",
        "To play with other computers or with phones, join their network.",
    ),
    findings.LoopbackChosen: (
        "Only players on this computer can share a table.",
        "Leave out --bind to use the network.",
    ),
    findings.BindUnknown: (
        "{bind} is not one of this computer's IPv4 addresses.",
        "Discovery needs one: run `p2p-sequence doctor` without --bind to list them.",
    ),
    findings.PortFree: ("TCP port {port} is free for a table.", ""),
    findings.PortTaken: (
        "TCP port {port} is in use, by a game in progress or another program.",
        "A new table needs another port, which guests who type its address must include.",
    ),
    findings.PortForbidden: (
        "TCP port {port} cannot be opened: {reason}.",
        "Choose another --port or --bind.",
    ),
    findings.TableHere: ("{name}'s table is on this computer, on port {port}.", ""),
    findings.PagesNotServed: (
        "TCP port {port} is free for phones. They can connect once a table is run with --web.",
        "",
    ),
    findings.PagesServed: (
        "TCP port {port} is in use, probably by the pages for phones, at {host}:{port}.",
        "If a phone cannot open them, put it on this computer's Wi-Fi, not on guest Wi-Fi or "
        "mobile data, and turn off its VPN. Then check that this computer's firewall allows TCP "
        "port {port}. If all else fails, join this computer to the phone's hotspot.",
    ),
    findings.MdnsPortFree: (f"UDP port {MDNS_PORT} is available for discovery.", ""),
    findings.MulticastWorks: ("This computer can use multicast on {adapter}.", ""),
    findings.MulticastDropped: (
        "A multicast probe on {adapter} was dropped, probably by a firewall.",
        f"Make sure that it allows UDP port {MDNS_PORT}.",
    ),
    findings.MulticastFails: (
        "Multicast does not work on {adapter}: {reason}.",
        "Suspect a firewall or a VPN. Joining by the host's address needs no multicast.",
    ),
    findings.LocalNetworkDenied: (
        "macOS does not let this program use the local network.",
        _ALLOW_LOCAL_NETWORK,
    ),
    findings.TableAnswers: (
        "{name}'s table answers at {where}.",
        "If a bare `join` misses it, the network blocks multicast. Run: p2p-sequence join {where}",
    ),
    findings.RelayNotTried: (
        "The relay for friends far away was not tried.",
        "To try it, run `p2p-sequence doctor --internet`.",
    ),
    findings.RelayWorks: ("The relay {relay} works, and answers in {milliseconds} ms.", ""),
    findings.NotARelay: (
        "{relay} answers, but does not relay.",
        "Check its port, or name another relay with --relay.",
    ),
    findings.InvitationAnswered: ("The table of that invitation answers.", ""),
    findings.UnknownName: (
        "No computer called {name} is known here.",
        "Type the numeric address that the host's lobby shows.",
    ),
}

_FIREWALLS = {
    "windows": (
        "Windows blocks guests and phones on a network marked Public.",
        "Mark this network Private in Settings, and allow Python through the firewall.",
    ),
    "macos": (
        "macOS privacy settings or its firewall can block guests and phones.",
        "In System Settings, allow your terminal under Local Network, and Python too.",
    ),
    "ufw": (
        "The ufw firewall is on.",
        "To let guests and phones in, run: sudo ufw allow {table_port},{web_port}/tcp",
    ),
    "firewalld": (
        "The firewalld firewall seems to be on.",
        f"Allow TCP ports {{table_port}} and {{web_port}}, and UDP port {MDNS_PORT}.",
    ),
}

_SUSPECTS = {
    "no table": (
        "{host} is there, but has no table on port {port}.",
        "Check that `host` is running, and the port in its lobby; else suspect its firewall.",
    ),
    "inner network": (
        "{host} lies in a virtual network inside this computer.",
        "Try another of the addresses in the host's lobby.",
    ),
    "vpn": ("{host} does not answer. The likely cause is this computer's VPN.", _VPN_ADVICE),
    "other network": (
        "{host} does not answer, and is on another network, such as guest Wi-Fi.",
        "In one room, put both computers on one network; a phone's hotspot will do. From far "
        "away, ask the host for the invitation that `p2p-sequence host --internet` shows.",
    ),
    "isolation": (
        "{host} is on this network, but cannot be seen. The likely cause is guest Wi-Fi.",
        "Check the address and the host's firewall, or try a phone's hotspot.",
    ),
    "local network": (
        "{host} cannot be reached. The likely cause is that macOS denies the local network.",
        f"{_ALLOW_LOCAL_NETWORK} If it is allowed, check the address, and suspect guest Wi-Fi.",
    ),
    "firewall": (
        "{host} is on this network, but silent. The likely cause is its firewall.",
        "Allow TCP port {port} there. Guest Wi-Fi looks the same: try a phone's hotspot.",
    ),
}


def describe(finding: findings.Finding) -> Explanation:
    """The advice is empty where there is nothing to do."""
    match finding:
        case findings.Failed(failure):
            return explain(failure)
        case findings.ReachedButRefused(failure):
            cause, advice = explain(failure)
            return Explanation(f"{cause} The network itself is fine.", advice)
        case findings.TablesFound(names):
            return Explanation(f"Open tables: {', '.join(names)}.", "")
        case findings.GamesFound(names):
            return Explanation(f"Games in progress: {', '.join(names)}.", "")
        case findings.NothingFound(vpn):
            suspects = (
                "If one is open, suspect the VPN, guest Wi-Fi or the host's firewall."
                if vpn
                else "If one is open, suspect guest Wi-Fi or the host's firewall."
            )
            return Explanation("No open table was found.", f"{suspects} {_NARROW_IT_DOWN}")
        case findings.Firewall():
            templates = _FIREWALLS[finding.kind]
        case findings.Unanswered():
            templates = _SUSPECTS[finding.suspect]
        case _:
            templates = _WORDS[type(finding)]
    return Explanation(*(template.format_map(asdict(finding)) for template in templates))
