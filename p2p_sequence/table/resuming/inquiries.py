"""Relays the inquiries of computers that have resumed, answers them, and knows who owes an answer.

Everyone hears every inquiry and account. Otherwise a cheat could leave a computer unanswered, and
the honest ones would take its wait for stalling and vote it out.

Only the latest message of each slot is kept, and each slot is sent at a pace of its own. Nothing is
refused for coming too fast, so no flood or replay can crowd out an honest computer's message.
"""

import math
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple, TypeAlias

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.table.gossip.presence import QUIET, Presences
from p2p_sequence.table.log.chain import Chain
from p2p_sequence.table.resuming.accounts import Accounts
from p2p_sequence.wire.inquiry import Account, Inquiry, is_by, signed_by

PACE = 0.25
"""The least time between two sendings for one slot."""
ANSWER_TIME = 2.0
"""Seconds after which the asker's wait is the fault of a computer that is there and is silent."""
EXCUSES = 3
"""How often at one head that can be so. An honest asker needs one each time that it restarts."""

_Slot: TypeAlias = tuple[int, int]
"""An asker and a writer: the same computer for an inquiry, and two for an account."""


class _Debt(NamedTuple):
    stamp: tuple[int, int, bytes]
    """That of the first inquiry that has gone unanswered."""
    since: float


class Inquiries:
    def __init__(
        self, me: int, key: SigningKey, chain: Chain, presences: Presences, accounts: Accounts
    ) -> None:
        self.outbox: list[tuple[int, Inquiry | Account]] = []
        self._me = me
        self._key = key
        self._chain = chain
        self._presences = presences
        self._accounts = accounts
        self._inquiries: dict[int, Inquiry] = {}
        self._answered: dict[int, Inquiry] = {}
        self._asked_at: dict[int, float] = {}
        self._answers: dict[_Slot, Account] = {}
        self._debts: dict[_Slot, _Debt] = {}
        self._paid_late: Counter[_Slot] = Counter()
        self._paid_late_at = chain.state.head
        self._unsent: dict[_Slot, int | None] = {}
        """Each with the neighbour that has it already."""
        self._sent_at: dict[_Slot, float] = {}

    def is_authentic(self, message: Inquiry | Account) -> bool:
        """Only computers that stay may ask or answer."""
        state, lineup, writer = self._chain.state, self._chain.lineup, message.writer
        if writer not in lineup.computers or writer not in state.writers:
            return False
        if isinstance(message, Inquiry):
            return message.table == state.table and is_by(lineup.keys[writer], message)
        asks = message.inquiry.writer != writer and self.is_authentic(message.inquiry)
        return asks and is_by(lineup.keys[writer], message)

    def ask(self, inquiry: Inquiry) -> None:
        self._broadcast(signed_by(self._key, inquiry), None)

    def hear(self, message: Inquiry | Account, source: int, now: float) -> None:
        """Take an authentic inquiry by another computer, or an account for one."""
        if isinstance(message, Inquiry):
            self._hear_inquiry(message, source, now)
            return
        self._hear_inquiry(message.inquiry, None, now)
        slot, stamp = (message.inquiry.writer, message.writer), message.inquiry.stamp
        known = self._answers.get(slot)
        if message.writer == self._me or (known and known.inquiry.stamp >= stamp):
            return
        self._answers[slot], self._unsent[slot] = message, source
        if (debt := self._debts.get(slot)) and stamp >= debt.stamp:
            del self._debts[slot]
            if now - debt.since >= ANSWER_TIME:
                self._late_payments()[slot] += 1

    def send_due(self, now: float) -> None:
        for slot in [each for each in self._unsent if self._due(each) <= now]:
            asker, writer = slot
            message: Inquiry | Account = self._inquiries[asker]
            if writer == self._me:
                self._answered[asker] = self._inquiries[asker]
                message = signed_by(self._key, self._accounts.answer(self._inquiries[asker]))
            elif writer != asker:
                message = self._answers[slot]
            self._sent_at[slot] = now
            self._broadcast(message, self._unsent.pop(slot))

    @property
    def deadline(self) -> float:
        return min(map(self._due, self._unsent), default=math.inf)

    def debtors(self, asker: int, away: Collection[int], now: float) -> list[int]:
        """The computers whose fault it is that this one cannot write.

        One that is there excuses the asker only a few times at a head, or two cheats could take
        turns at being late for ever.
        """
        state = self._chain.state
        if now - self._asked_at.get(asker, -math.inf) >= QUIET:
            return []
        return [
            debtor
            for (creditor, debtor), debt in self._debts.items()
            if creditor == asker and debtor in state.writers
            if debtor in away
            or (now - debt.since >= ANSWER_TIME and self._late_payments()[asker, debtor] < EXCUSES)
        ]

    def _late_payments(self) -> Counter[_Slot]:
        """Those at my present head."""
        if self._paid_late_at != self._chain.state.head:
            self._paid_late, self._paid_late_at = Counter(), self._chain.state.head
        return self._paid_late

    def _hear_inquiry(self, inquiry: Inquiry, source: int | None, now: float) -> None:
        asker, known = inquiry.writer, self._inquiries.get(inquiry.writer)
        newest = known if known and known.stamp >= inquiry.stamp else inquiry
        # A neighbour that passes an older one on has missed the newest, or has restarted since.
        behind = source is not None and inquiry.stamp < newest.stamp
        # Even an older one is answered, or a cheat could name me only to others and have me blamed.
        if self._me in inquiry.of and (behind or self._answered.get(asker) != newest):
            self._unsent[asker, self._me] = None
        if behind:
            self._unsent |= {slot: None for slot in self._answers if slot[0] == asker}
        if known and newest is known:
            # An old copy, too, must learn of the run that outranks it.
            if behind or known.nonce != inquiry.nonce:
                self._unsent[asker, asker] = None
            return
        if not known or known.nonce != inquiry.nonce:
            self._accounts.note_start(asker)
        self._inquiries[asker], self._asked_at[asker] = inquiry, now
        self._unsent[asker, asker] = source
        for other in self._chain.lineup.computers.keys() - {asker, self._me}:
            if other in inquiry.of:
                self._debts.setdefault((asker, other), _Debt(inquiry.stamp, now))
            else:
                self._debts.pop((asker, other), None)

    def _due(self, slot: _Slot) -> float:
        return self._sent_at.get(slot, -math.inf) + PACE

    def _broadcast(self, message: Inquiry | Account, but: int | None) -> None:
        stayers = self._chain.state.writers
        self.outbox += (
            (to, message) for to in stayers if to in self._presences.links and to != but
        )
