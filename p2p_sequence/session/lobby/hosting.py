"""The host's lobby: seats the guests, keeps them up to date, and starts the game."""

from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from p2p_sequence.network.addresses import Address
from p2p_sequence.session.causes import (
    EmptySeat,
    HostsSeat,
    NeedsVersion2,
    NoSuchWatcher,
    SeatsEmpty,
    TooFewSeats,
)
from p2p_sequence.session.events import Remarked
from p2p_sequence.session.lobby.bulletin import Bulletin
from p2p_sequence.session.lobby.changes import outdated
from p2p_sequence.session.lobby.charters import charter_of, everyone, start_of
from p2p_sequence.session.lobby.common import LastGame, Lobby, Newcomer
from p2p_sequence.session.lobby.drafting import bot_keys, draft_plan
from p2p_sequence.session.lobby.guests import Company, Guest, GuestList, as_party, new_in_version_2
from p2p_sequence.session.lobby.roll_call import RollCall
from p2p_sequence.session.lobby.seating_plan import SeatingPlan, is_person
from p2p_sequence.session.options import Setup
from p2p_sequence.session.views import LobbyView, Score
from p2p_sequence.table.log.charter import lineup_of, terms_of
from p2p_sequence.wire.codec import Message
from p2p_sequence.wire.link import ChangeTeam, Join, Offer, Ping, Refuse, Whereabouts
from p2p_sequence.wire.lobby import (
    Leave,
    Party,
    Plan,
    Recall,
    Referral,
    Remark,
    Shortage,
    SwitchTeam,
)

RETRY = 0.1
"""Seconds until a `Party` that came too fast is looked at again."""

FROM_GUESTS = {1: (Ping, ChangeTeam), 2: (Party, Ping, SwitchTeam, Remark, Leave, Referral)}
"""What belongs on a link of each version, once it has been opened."""


class HostLobby(Lobby):
    def __init__(
        self,
        me: Newcomer,
        setup: Setup,
        now: float,
        *,
        bots: int = 0,
        arranges_teams: bool = False,
        last: LastGame | None = None,
        barred: set[bytes] | None = None,
    ) -> None:
        """`barred` are the keys that have been put out for the evening. I add to it."""
        super().__init__(me, last)
        self.setup = setup
        self.score = Score()
        """Told to every guest, for those who have missed a game."""
        self._seating = SeatingPlan(setup.settings, self._key)
        self._arranges_teams = arranges_teams and last is None
        self._guests = GuestList(me.name, self._seating, set() if barred is None else barred)
        self._bulletin = Bulletin(self._guests, self._send)
        self._roll = RollCall(self._send, now)
        self._now = now
        if last:
            self._seating.seats = list(last.plan.seats)
            self.players = dict(list(self.players.items())[: self._seating.room_for(self._key)])
            self._guests.expect(last.plan.members[1:], now)
        elif len(self.players) + bots > setup.settings.players:
            raise TooFewSeats(len(self.players), max(0, setup.settings.players - bots))
        self._seating.seat(self._key, self._applicants())
        for _ in range(bots):
            self._seating.add_bot(self._seating.empty[-1])
        self._publish()

    # For the links.

    @property
    def neighbours(self) -> Mapping[bytes, Sequence[Address]]:
        return {key: guest.addresses for key, guest in self._guests.items()}

    @property
    def deadline(self) -> float:
        waiting = any(guest.pending for guest in self._guests.values())
        return min(self._roll.next_ping, self._now + RETRY) if waiting else self._roll.next_ping

    @property
    def can_start(self) -> bool:
        return (
            self.is_ready
            and not (self._seating.empty or self._waits_for_host)
            and all(
                guest.present and guest.ready and not guest.pending for guest in self._guests.seated
            )
            and not self._guests.clash(b"", 1, 2, self.setup)
        )

    @property
    def company(self) -> Company:
        return self._guests.company(self._last.table if self._last else None)

    def recall(self) -> Recall:
        """What opens my call to a guest."""
        return Recall(self._last.table if self._last else None, self.company != "nobody")

    def offer(self, *, locked: bool) -> Offer:
        """A table that only bots have filled still has room."""
        settings, seats = self.setup.settings, self._seating.seats
        free = seats[1:].count(None) or min(1, len(self._seating.open_to(b"")))
        return Offer(self._me.name, terms_of(settings), settings.players - free, locked)

    def admit(self, key: bytes, request: Party | Join, now: float) -> Refuse | Shortage | None:
        """Weigh the message that opens a caller's link, and return the refusal if there is one.

        Otherwise, call `link_up` and then `receive` with that message.
        """
        protocol, party = (1 if isinstance(request, Join) else 2), as_party(request)
        if refusal := self._refusal(key, party, protocol):
            return refusal
        self._guests.setdefault(key, Guest(key, party.name, protocol, now))
        return None

    def is_restart(self, key: bytes, request: Party | Join) -> bool:
        """Whether this comes from another run of the program than the one that has that key."""
        party = self._guests[key].party
        return party is not None and party.nonce != request.nonce

    def link_up(self, key: bytes, protocol: int, remote: str, now: float) -> None:
        guest = self._guests[key]
        guest.change_link()
        if protocol != guest.protocol:
            # The plan's version follows at once, so what it asks must not wait to be weighed.
            guest.party = None
        guest.protocol, guest.remote = protocol, remote

    def link_down(self, key: bytes, now: float) -> None:
        if guest := self._guests.get(key):
            guest.change_link()
            # Version 1 does not come back, and a watcher has nothing to be kept for it.
            if guest.protocol == 1 or not self._seating.people_at(key):
                self.gone(key)

    def note_lingering(self, keys: Collection[bytes], now: float) -> None:
        for key in self._guests.keys() & keys:
            if self._guests[key].party is None:
                self._guests[key].seen = now

    def receive(self, key: bytes, message: Message, now: float) -> None:
        if (guest := self._guests.get(key)) is None:
            return
        guest.seen = now
        match message:
            case Ping():
                guest.answered += 1
            case ChangeTeam() | SwitchTeam() if guest.changes.spend(now):
                places = self._seating.people_at(key)
                number = (
                    message.number if isinstance(message, SwitchTeam) else min(places, default=0)
                )
                if number in places:
                    self._seating.change_team(places[number])
            case Party() | Join():
                guest.pending = as_party(message)
                self._take_pending(guest, now)
            case Remark() if guest.party and message.line > guest.line:
                guest.line = message.line
                if guest.chat.spend(now):
                    self._publish()
                    name = self._pass_on(key, message.number, message.text)
                    self._output.events.append(Remarked(name, message.text, mine=False))
            case Leave():
                self.gone(key)

    def gone(self, key: bytes) -> None:
        if self._guests.pop(key, None):
            self._seating.seat(key, ())

    def work(self, now: float) -> None:
        if self.launch:
            return
        self._now = now
        for key, guest in list(self._guests.items()):
            self._take_pending(guest, now)
            if not guest.present and self._has_waited_since(guest.seen, now):
                self.gone(key)
        self._publish()
        self._roll.keep_in_touch(self._guests.values(), now)
        if not self.can_start:
            self._roll.cancel()
        elif self._roll.is_answered_by(self._guests.seated):
            self._start(self._open_plan())

    def leave(self, onward: Referral | None = None) -> None:
        for key, guest in self._guests.items():
            if guest.protocol > 1:
                self._send(key, onward or Leave())

    # For the host.

    @property
    def view(self) -> LobbyView | None:
        view = super().view
        return view and replace(view, waits_for_host=self._waits_for_host)

    def swap(self, first: int, second: int) -> None:
        self._require_version_2_to_move(first, second)
        self._seating.swap(first, second)
        self._publish()

    def remove(self, place: int) -> None:
        self._open_plan()
        if (seat := self._seating.at(place)) is None:
            raise EmptySeat(place)
        if not is_person(seat):
            self._seating.seats[place] = None
            self._party_changed()
        elif seat.computer != self._key:
            self._put_out(seat.computer)
        elif place == 0:
            raise HostsSeat
        else:
            self._removed.add(seat.name)
            self.stand(self.players[seat.number].id)

    def send_away(self, name: str) -> None:
        watcher = next((it for it in self._open_plan().watchers if it.name == name), None)
        if watcher is None:
            raise NoSuchWatcher
        self._put_out(watcher.key)

    def fill_with_bots(self) -> None:
        self._open_plan()
        for place in self._seating.empty:
            self._seating.add_bot(place)
        self._publish()

    def change_setup(self, setup: Setup) -> None:
        plan = self._open_plan()
        if plan.protocol == 1 and (feature := new_in_version_2(setup)):
            raise NeedsVersion2(feature, outdated(plan))
        self._seating.resize(setup.settings)
        self.setup = setup
        self._publish()

    def begin(self) -> None:
        self._open_plan()
        if empty := self._seating.empty:
            raise SeatsEmpty(len(empty))
        self._arranges_teams = False
        self.ready(True)

    def _party_changed(self) -> None:
        self._seating.seat(self._key, self._applicants())
        self._publish()

    def _change_team(self, number: int) -> None:
        place = self._seating.people_at(self._key)[number]
        self._require_version_2_to_move(place)
        self._seating.change_team(place)
        self._publish()

    def _require_version_2_to_move(self, *places: int) -> None:
        """A version 1 guest leaves a table whose first seat is not the host's own."""
        if (plan := self._open_plan()).protocol == 1 and 0 in places:
            raise NeedsVersion2("lobby", outdated(plan))

    def _say(self, number: int | None, text: str) -> None:
        self._pass_on(self._key, number, text)

    # Guests.

    def _refusal(self, key: bytes, party: Party, protocol: int) -> Refuse | Shortage | None:
        if self.launch:
            return Refuse("started")
        if (objection := self._guests.objection(key, party, protocol, self.setup)) is None:
            return None
        self._output.events.append(objection)
        room = self._seating.room_for(key)
        if objection.reason == "full" and protocol > 1 and (room or key in self._guests):
            return Shortage(room)
        return Refuse(objection.reason)

    def _take_pending(self, guest: Guest, now: float) -> None:
        if guest.pending is None or not (guest.party is None or guest.changes.spend(now)):
            return
        party, guest.pending = guest.pending, None
        refusal, shortage = self._refusal(guest.key, party, guest.protocol), None
        if isinstance(refusal, Shortage) and guest.present:
            seated = self._seating.people_at(guest.key)
            kept = tuple(each for each in party.players if each.number in seated)
            # What is left is weighed too, since with nobody left it asks to watch.
            party, shortage = replace(party, players=kept), refusal
            refusal = self._refusal(guest.key, party, guest.protocol)
        if refusal:
            self._send(guest.key, refusal)
            self.gone(guest.key)
            return
        self._guests.accept(guest, party)
        if shortage:
            self._publish()
            self._send(guest.key, shortage)

    def _put_out(self, key: bytes) -> None:
        self._removed |= {it.name for it in self._seating.seats if it and it.computer == key}
        # A host who stops waiting for someone has no quarrel with them, so they may come back.
        if self._guests[key].present and not self._guests[key].member(self._now).away:
            self._guests.barred.add(key)
            self._send(key, Refuse("removed"))
        self.gone(key)
        self._publish()

    def _pass_on(self, key: bytes, number: int | None, text: str) -> str:
        name = self._speaker(key, number)
        self._bulletin.pass_on(key, name, text)
        return name

    # The plan, and the start.

    @property
    def _waits_for_host(self) -> bool:
        settings, people = self.setup.settings, sum(map(is_person, self._seating.seats))
        return self._arranges_teams and settings.players > settings.teams and people > 1

    def _publish(self) -> None:
        plan = draft_plan(
            self._me, self.setup, self._seating, self._guests, self._now, ready=self.is_ready
        )
        if plan != self.plan:
            self._roll.cancel()
        self._show(plan)
        self._bulletin.publish(plan, self.score)

    def _start(self, plan: Plan) -> None:
        charter = charter_of(plan)
        lineup = lineup_of(charter)
        peers = [Whereabouts(0, self.addresses, self.port)]
        peers += [self._guests[lineup.keys[n]].whereabouts(n) for n in lineup.computers if n]
        bots = list(bot_keys(self._me, self._seating).values()) if plan.protocol == 1 else []
        watchers = {it.key: it.name for it in plan.watchers}
        self.launch = replace(self._launch(charter, peers[1:], bots), watchers=watchers)
        for member in everyone(plan)[1:]:
            if self._guests[member.key].present:
                self._send(member.key, start_of(charter, peers))
