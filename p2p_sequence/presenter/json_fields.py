"""A fact as plain values, by its type: the fields of its `--json` event, if it has one.

Programs depend on these names: add to them, and change none.
"""

from collections.abc import Mapping

from p2p_sequence.presenter import facts
from p2p_sequence.presenter.facts import Fact
from p2p_sequence.presenter.viewer import OWNER
from p2p_sequence.presenter.whose import seats_of
from p2p_sequence.session import events as session
from p2p_sequence.session.views import EveningView
from p2p_sequence.table import events as table


def fields_of(fact: Fact, view: EveningView | None) -> Mapping[str, object]:
    match fact:
        case session.Listening(port, code, invitation):
            secrets = {"code": code, "invitation": invitation}
            return {"port": port, **{name: it for name, it in secrets.items() if it}}
        case facts.PagesServed(links, mine):
            return {"join": links.join, "board": links.board, "mine": mine}
        case session.Seated(seat):
            return {"seat": seat}
        case table.Started() if view:
            return _start(fact, [seat for seat in seats_of(view, OWNER) if seat in fact.hands])
        case table.Moved(n, seat, move):
            return {"n": n, "seat": seat, "move": str(move)}
        case table.Waiting(seats) | table.Left(seats):
            return {"seats": seats}
        case table.Resigned(seat):
            return {"seats": (seat,)}
        case table.Replaced(seats, players):
            return {"seats": seats, "computers": [each.computer for each in players]}
        case session.Chatted(name, text, speaker):
            return {"seat": speaker, "text": text, "name": name}
        case session.Ended(verdict, record):
            return {
                "winner": verdict.result.winner if verdict.result else None,
                "reason": verdict.result.reason if verdict.result else None,
                "scores": verdict.scores,
                "cheater": verdict.cheater,
                "claimed_by": verdict.claimed_by,
                "record": str(record),
            }
        # These are no events, but plain mode must know what they are about.
        case facts.TableListed(subject) | facts.SeatRequest(subject):
            return {"subject": subject}
    return {}


def _start(event: table.Started, mine: list[int]) -> Mapping[str, object]:
    settings = event.settings
    return {
        "table": event.table.hex(),
        "seat": mine[0] if mine else None,
        "names": [player.name for player in event.players],
        "players": settings.players,
        "teams": settings.teams,
        "rules": settings.rules,
        "target": settings.target,
        "dealer": event.cut.dealer,
        **({"hand": event.hands[mine[0]]} if mine else {}),
        "runners": [_runner(player, event.players) for player in event.players],
        "protocol": event.protocol,
        "computers": [player.computer for player in event.players],
        "seats": mine,
        "hands": [event.hands[seat] for seat in mine],
        "clock": event.customs.clock,
        "hints": event.customs.hints,
    }


def _runner(player: table.Player, players: tuple[table.Player, ...]) -> int | None:
    """For a bot, the first seat of the computer that runs it."""
    if player.kind != "bot":
        return None
    return next(seat for seat, each in enumerate(players) if each.computer == player.computer)
