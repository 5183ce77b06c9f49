"""The host's lobby: seats the guests, keeps them up to date, and starts the game."""

from collections import deque
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from p2p_sequence.network.addresses import join_address
from p2p_sequence.network.routes import Call
from p2p_sequence.session import commands
from p2p_sequence.session.events import ReadinessLapsed
from p2p_sequence.session.lobby.checks import charter_of
from p2p_sequence.session.lobby.common import CHAT_BACKLOG, Agreed, Lobby
from p2p_sequence.session.lobby.consent import Consent
from p2p_sequence.session.lobby.guest_list import Company, Guest, GuestLink, GuestList, tidy_party
from p2p_sequence.session.options import Setup
from p2p_sequence.session.people import unused_name
from p2p_sequence.session.seating import Seating, is_person, open_places
from p2p_sequence.session.stage import Here
from p2p_sequence.session.state import InLobby
from p2p_sequence.session.views import LobbyView
from p2p_sequence.table.log.charter import terms_of
from p2p_sequence.wire.codec import Message
from p2p_sequence.wire.fields import ADDRESS, PROTOCOL_VERSION
from p2p_sequence.wire.link import Offer, Ping, Refuse
from p2p_sequence.wire.lobby import (
    Applicant,
    Invited,
    KeepTeam,
    Leave,
    Member,
    Overheard,
    Party,
    Plan,
    Recall,
    Referral,
    Remark,
    Shortage,
    SwitchTeam,
    Unsettled,
    Welcome,
)

PING = 2.0
RETRY = 0.1
"""Seconds until a `Party` that came too fast is looked at again."""
DEPARTED = 64
"""Computers whose lines are still counted once they have gone, since they may return."""


def first_plan(
    setup: Setup, host: bytes, players: Sequence[Applicant], bots: int, *, by_laptop: bool = False
) -> Plan:
    """The seats of a new table. There must be room for them all."""
    seating = Seating(setup, host, (), by_laptop=by_laptop)
    seating.seat(host, players)
    for _ in range(bots):
        seating.add_bot(seating.empty[-1])
    terms = terms_of(setup.settings)
    return Plan(PROTOCOL_VERSION, terms, setup.customs, (), (), tuple(seating.seats), setup.best_of)


class HostLobby(Lobby):
    def __init__(self, here: Here, round_: int, saved: InLobby, nonce: bytes) -> None:
        """The seats of `saved.plan` are kept for its members. A watcher must come again."""
        super().__init__(here, round_, saved, nonce)
        assert saved.plan, "a host begins from a plan"
        saved.plan = replace(saved.plan, watchers=())
        setup, person = Setup.of(saved.plan, self._state.leeway), here.options.asks
        self._seating = Seating(
            # Only a person can say that everyone has come.
            setup if person else setup.having_chosen("players"),
            self._key,
            saved.plan.seats,
            by_laptop=person,
            arranged=saved.arranged,
        )
        self._guests = GuestList(self._seating)
        for member in saved.plan.members[1:]:
            name = unused_name(member.name, self._guests.names_but(member.key))
            self._guests[member.key] = Guest(member.key, name, here.now, member.ready, since=0)
        self._chat: deque[Overheard] = deque(maxlen=CHAT_BACKLOG)
        self._next_ping = here.now + PING
        self._roll_called = False
        self._consent: Consent | None = None
        """None after a command, since what is done at this computer needs no agreeing to."""
        party = list(self._state.party.items())
        self._state.party = dict(party[: self._seating.room_for(self._key)])
        self._tell_changes()

    # What callers are told.

    @property
    def company(self) -> Company:
        return self._guests.company(self._last_table)

    def referral(self) -> Referral:
        return Referral(self._key, *self._here.whereabouts(self._key))

    def offer(self) -> Offer:
        """A table that only bots have filled still has room, and so has one that can grow."""
        setup, seats = self._seating.setup, self._seating.seats
        if not open_places(seats, hosting=False):
            setup = setup.fitting(len(seats) + 1)
        settings = setup.settings
        free = seats[1:].count(None) + settings.players - len(seats)
        free = free or min(1, self._seating.room_for(b""))
        locked = self._state.code is not None
        return Offer(self._state.name, terms_of(settings), settings.players - free, locked)

    def admit(self, key: bytes, party: Party) -> Refuse | Shortage | None:
        """Weigh the message that opens a caller's link, and return the refusal if there is one."""
        if refusal := self._refusal(key, tidy_party(party)):
            return refusal
        guest = self._guests.get(key)
        if guest and guest.party and guest.party.nonce != party.nonce and guest.link.present:
            # Two computers that share a key would otherwise take the seat from each other for ever.
            self._send(key, Refuse("key"))
            self._hang_up(key)
        return None

    # The links.

    def links(self) -> Mapping[bytes, Call | None]:
        """A guest that has moved may be in the last game or a rival lobby, so any place will do."""
        return {key: self._call(key, None, yields=True) for key in self._guests}

    def kinds(self, key: bytes) -> Sequence[type[Message]]:
        return Party, Ping, SwitchTeam, KeepTeam, Remark, Leave, Referral

    def link_up(self, key: bytes, remote: str, *, dialled: bool) -> None:
        self._refusing_since.pop(key, None)
        if dialled:
            self._send(key, Recall(self._last_table, self.company != "nobody"))
        else:
            self._guests.setdefault(key, Guest(key, "?", self._here.now))
        if guest := self._guests.get(key):
            guest.link = GuestLink(remote[: ADDRESS.most])

    def link_down(self, key: bytes) -> None:
        if guest := self._guests.get(key):
            guest.link = GuestLink()
            # A watcher has nothing to be kept for it.
            if not self._seating.people_at(key):
                self.gone(key)

    def receive(self, key: bytes, message: Message) -> None:
        if (guest := self._guests.get(key)) is None:
            return
        guest.seen = self._here.now
        match message:
            case Ping():
                guest.link.answered += 1
            case SwitchTeam(number) | KeepTeam(number) if guest.changes.spend(guest.seen):
                if (place := self._seating.people_at(key).get(number)) is not None:
                    self._seating.change_team(place, wanted=isinstance(message, SwitchTeam))
            case Party():
                guest.link.pending = tidy_party(message)
                self._take_pending(guest)
            case Remark(line, number, text) if guest.party:
                is_new = self._is_new_line(key, guest.party.nonce, line)
                if is_new and guest.since is not None and guest.chat.spend(guest.seen):
                    self._publish()
                    self._hear(key, self._pass_on(key, number, text), text)
            case Referral() if self._state.last and key in self._state.last.stayers:
                self.referred = message
            case Leave():
                self.gone(key)

    def gone(self, key: bytes) -> None:
        if self._guests.pop(key, None):
            self._seating.seat(key, ())
            departed = [each for each in self.saved.lines if each not in self._guests]
            for each in departed[:-DEPARTED]:
                del self.saved.lines[each]
            self._refusing_since.pop(key, None)

    def work(self) -> bool:
        now = self._here.now
        for key, guest in list(self._guests.items()):
            self._take_pending(guest)
            if guest.party is None and key in self.lingering:
                guest.seen = now
            # A person can see who is away and remove them, so only a program gives up on anyone.
            stopped = self._has_stopped(key) and not self._here.options.attended
            if not guest.link.present and (stopped or self._has_waited_since(guest.seen)):
                self.gone(key)
        plan = self._publish()
        if now >= self._next_ping:
            self._next_ping = now + PING
            self._ping(list(self._guests.values()))
        if not self._can_start():
            self._roll_called = False
        elif self._roll_is_answered():
            linked = {key: guest.name for key, guest in self._guests.items() if guest.link.present}
            self.agreed = Agreed(charter_of(plan), plays=True, links=linked, best_of=plan.best_of)
        waiting = any(guest.link.pending for guest in self._guests.values())
        self.deadline = min(self._next_ping, now + RETRY) if waiting else self._next_ping
        return False

    def leave(self, onward: Referral | None = None) -> None:
        """A host that gives way to another sends its guests `onward`."""
        for key in self._guests:
            self._send(key, onward or Leave())

    # The people at this computer.

    def view(self) -> LobbyView | None:
        view, here = super().view(), self._here
        addresses = tuple(join_address(host, here.port) for host in here.addresses)
        return view and replace(
            view,
            addresses=addresses,
            code=self._state.code,
            waits_for_host=self.saved.arranging,
            undiscoverable=here.undiscoverable,
            shut_out=tuple(it.name for it in self._guests.watchers if it.since is None),
        )

    def do(self, command: commands.Command) -> None:
        # What a guest has just changed is weighed first, or this command would seem to accept it.
        self._publish()
        seating, self._consent = self._seating, None
        match command:
            case commands.Swap(first, second):
                seating.swap(first, second)
            case commands.ShuffleTeams(seed):
                seating.shuffle(seed)
            case commands.TakeSeat(place, player) if not is_person(seating.seats[place]):
                self._state.add_to_party(player)
                seating.give_bots_seat(place, self._state.applicants()[-1])
                self._tell_changes()
                return
            case commands.Remove(place) if is_person(seat := seating.seats[place]):
                self._put_out(self._guests[seat.computer])
            case commands.Remove(place):
                seating.remove_bot(place)
            case commands.SendAway(name):
                self._put_out(next(it for it in self._guests.watchers if it.name == name))
            case commands.LetIn(name):
                self._state.let_in += (it.key for it in self._guests.watchers if it.name == name)
            case commands.FillWithBots():
                self._fill_with_bots()
            case commands.ChangeSetup(setup):
                seating.change(setup)
                if self._state.port is None:
                    self._fill_with_bots()
            case commands.Begin():
                self.saved.arranging, self.saved.ready = False, True
        super().do(command)

    def _tell_changes(self) -> None:
        self._seating.seat(self._key, self._state.applicants())
        self._publish()

    def _change_team(self, number: int, wanted: bool) -> None:
        self._seating.change_team(self._seating.people_at(self._key)[number], wanted)

    def _send_chat(self, number: int | None, text: str) -> None:
        self._pass_on(self._key, number, text)

    def _fill_with_bots(self) -> None:
        for place in self._seating.empty:
            self._seating.add_bot(place)

    # Guests.

    @property
    def _last_table(self) -> bytes | None:
        return self._state.last.table if self._state.last else None

    def _refusal(self, key: bytes, party: Party) -> Refuse | Shortage | None:
        if (objection := self._guests.objection(key, party, self._state.barred)) is None:
            return None
        self._here.events.append(objection)
        room = self._seating.room_for(key)
        if objection.reason == "full" and (room or key in self._guests):
            return Shortage(room)
        return Refuse(objection.reason)

    def _take_pending(self, guest: Guest) -> None:
        link = guest.link
        if link.pending is None or not (guest.party is None or guest.changes.spend(self._here.now)):
            return
        party, link.pending = link.pending, None
        refusal, shortage = self._refusal(guest.key, party), None
        if isinstance(refusal, Shortage) and link.present:
            seated = self._seating.people_at(guest.key)
            kept = tuple(each for each in party.players if each.number in seated)
            # What is left is weighed too, since with nobody left it asks to watch.
            party, shortage = replace(party, players=kept), refusal
            refusal = self._refusal(guest.key, party)
        if refusal:
            self._send(guest.key, refusal)
            self.gone(guest.key)
            return
        self._guests.accept(guest, party, self._state.name)
        self._state.learn(guest.key, (link.remote, *party.addresses), party.port)
        self._publish()
        if shortage:
            self._send(guest.key, shortage)

    def _put_out(self, guest: Guest) -> None:
        self._removed |= {it.name for it in self._seating.seats if it and it.computer == guest.key}
        # A host who stops waiting for someone has no quarrel with them, so they may come back.
        if guest.link.present and not guest.member(self._here.now).away:
            self._state.barred.append(guest.key)
            self._send(guest.key, Refuse("removed"))
        self.gone(guest.key)

    @property
    def _last_line(self) -> int:
        return self._chat[-1].line if self._chat else 0

    def _share_chat(self, guest: Guest) -> None:
        """With those who have a seat or have been let in, from when that came to be so."""
        link, let_in = guest.link, self._state.hears_chat(guest.key)
        if let_in and not link.welcomed:
            link.welcomed = True
            self._send(guest.key, Welcome())
        if not (let_in or self._seating.people_at(guest.key)):
            guest.since, link.in_chat = None, False
        elif not link.in_chat:
            since = guest.since = self._last_line if guest.since is None else guest.since
            link.in_chat = True
            self._send(guest.key, *(line for line in self._chat if line.line > since))

    def _pass_on(self, key: bytes, number: int | None, text: str) -> str:
        name = self._speaker(key, number)
        self._chat.append(Overheard(self._last_line + 1, key, name, text))
        for guest in self._guests.values():
            if guest.link.in_chat:
                self._send(guest.key, self._chat[-1])
        return name

    # The plan, and the start.

    def _publish(self) -> Plan:
        """Tell each guest the invitation, the score, the plan and the chat, once on each link."""
        state, guests, now = self._state, self._guests, self._here.now
        saved, seating = self.saved, self._seating
        saved.arranged, state.leeway = seating.arranged, seating.setup.leeway
        self._would_swap = seating.would_swap
        unsettled = Unsettled(tuple(sorted(state.leeway)), tuple(sorted(self._would_swap)))
        name = unused_name(state.name, guests.names_but(self._key))
        me = Member(name, self._key, self._nonce, PROTOCOL_VERSION, self._has_begun, False)
        plan = Plan(
            PROTOCOL_VERSION,
            terms_of(seating.settings),
            seating.setup.customs,
            (me, *(guest.member(now) for guest in guests.seated)),
            tuple(guest.member(now) for guest in guests.watchers),
            tuple(self._seating.seats),
            seating.setup.best_of,
        )
        if self._must_begin_again(plan):
            saved.arranging = True
            plan = replace(plan, members=(replace(me, ready=False), *plan.members[1:]))
        if plan != self.saved.plan:
            self._roll_called = False
        self._show(plan)
        for guest in (guest for guest in guests.values() if guest.link.present):
            key, link = guest.key, guest.link
            if state.invitation and seating.people_at(key) and not link.told_invitation:
                link.told_invitation = True
                self._send(key, Invited(state.invitation))
            if link.told_games != state.score.games:
                self._send(key, *state.score.as_told())
            if link.told != plan:
                self._send(key, plan)
            if link.told_unsettled != unsettled:
                self._send(key, unsettled)
            link.told, link.told_games, link.told_unsettled = plan, state.score.games, unsettled
            self._share_chat(guest)
        return plan

    def _must_begin_again(self, plan: Plan) -> bool:
        """A person who hosts begins any game at a new size, and signs only what they began."""
        before = self.saved.plan
        if not (before and self._here.options.asks and self._state.port is not None):
            return False
        if self._consent is None or not self._has_begun:
            self._consent = Consent(self._key, plan)
        elif not self._consent.covers(plan):
            self._here.events.append(ReadinessLapsed())
            return True
        return len(before.seats) != len(plan.seats)

    @property
    def _has_begun(self) -> bool:
        return self.saved.ready and not self.saved.arranging

    def _can_start(self) -> bool:
        here = (it.link.present and it.ready and not it.link.pending for it in self._guests.seated)
        return self._has_begun and not self._seating.empty and all(here)

    def _roll_is_answered(self) -> bool:
        """Ping those who will play, unless that has been done, and say whether all have answered.

        So one that has gone offline unnoticed is waited for here, where its seat can be given up.
        """
        links = [guest.link for guest in self._guests.seated]
        if not self._roll_called or any(link.must_answer is None for link in links):
            self._roll_called = True
            self._ping(self._guests.seated)
            for link in links:
                link.must_answer = link.pinged
        return all(link.answered >= (link.must_answer or 0) for link in links)

    def _ping(self, guests: Sequence[Guest]) -> None:
        for guest in guests:
            if guest.link.present:
                guest.link.pinged += 1
                self._send(guest.key, Ping())
