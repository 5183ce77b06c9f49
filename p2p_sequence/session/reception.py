"""What a caller is told, and whether its link goes to the lobby, the game or its audience."""

from collections.abc import Sequence
from typing import NamedTuple

from p2p_sequence.session.events import TurnedAway
from p2p_sequence.session.game.common import GameStage
from p2p_sequence.session.game.playing import Playing
from p2p_sequence.session.game.watching import FOLLOWING
from p2p_sequence.session.lobby.common import Lobby
from p2p_sequence.session.lobby.guest import GuestLobby
from p2p_sequence.session.lobby.host import HostLobby
from p2p_sequence.session.stage import Here, Stage
from p2p_sequence.table.log.charter import terms_of
from p2p_sequence.wire.codec import Message
from p2p_sequence.wire.link import Attend, Going, Offer, Refuse
from p2p_sequence.wire.lobby import Party, Recall, Referral, Start2, TableCode


class Answer(NamedTuple):
    reply: Sequence[Message] = ()
    round: int | None = None
    """The round that the link joins. With None it is closed after the reply."""
    yields: bool = True
    """If this call has crossed one of mine, it is the one to keep."""


class Reception(NamedTuple):
    """As the evening stands at one moment."""

    here: Here
    stage: Stage
    game: Playing | None
    """The game that I am playing, or in a lobby the one before it."""

    def describe(self) -> Sequence[Offer | Going]:
        """The answer to a knock."""
        stage, state = self.stage, self.here.state
        if isinstance(stage, HostLobby):
            return [stage.offer()]
        if isinstance(stage, Playing) and self._keeps_watchers:
            settings, locked = stage.lineup.settings, state.code is not None
            offer = Offer(state.name, terms_of(settings), settings.players, locked)
            return [Going(stage.lineup.table), offer]
        return [going] if (going := self._going) else []

    def refuse_code(self, key: bytes) -> Sequence[Message] | None:
        """Only a computer that lets people in checks the code, or each could be guessed at."""
        if self.has_the_door or self.awaits(key):
            return [Refuse("no code")] if self.here.state.code is None else None
        way = self._way_for_a_sleeper(key)
        return [self._going or Refuse("unknown")] if way is None else way

    def awaits(self, key: bytes) -> Start2 | None:
        """The start of my game, if this guest may not have heard of it, or may have given it up."""
        game = self.stage
        if isinstance(game, Playing) and game.peer.computer == 0 and game.peer.can_be_given_up:
            return game.start_message() if game.is_with(key) else None
        return None

    @property
    def has_the_door(self) -> bool:
        """Whether I am the computer that lets people in."""
        return isinstance(self.stage, HostLobby) or self._keeps_watchers

    def answer(
        self, key: bytes, opening: Attend | Recall | Party, *, vouched: bool, invited: bool
    ) -> Answer:
        """One who is `vouched` for has shown the code, and one who is `invited` the invitation."""
        stage, game, code = self.stage, self.game, self.here.state.code
        match opening:
            case Attend(table) if game and table == game.lineup.table and game.is_with(key):
                game.audience.link_down(key)
                return Answer([opening], game.round, game.yields_to(key))
            case Attend():
                return Answer([Refuse("unknown")])
            case Recall() if isinstance(stage, GuestLobby) and key == stage.saved.host:
                # Until it has answered my own call, a host has not shown that it knows the code.
                return Answer((), stage.round if stage.saved.plan else None, yields=False)
            case Recall(after):
                way = stage.referral() if isinstance(stage, Lobby) and self._knows(after) else None
                return Answer([way] if way else [])
            case Party() if invited:
                answer = self._answer_party(key, opening, vouched=True)
                told = [TableCode(code)] if code and answer.round is not None else []
                return answer._replace(reply=[*told, *answer.reply])
            case Party():
                return self._answer_party(key, opening, vouched or self._needs_no_code(key))

    def _answer_party(self, key: bytes, party: Party, vouched: bool) -> Answer:
        stage, game = self.stage, self.game
        if (start := self.awaits(key)) and not has_restarted(start, key, party):
            return Answer([start], stage.round)
        if game and self._comes_to_watch(game, key, party) and (start := game.start_message()):
            if refusal := game.audience.objection(key) if vouched else Refuse("locked"):
                return Answer([refusal])
            game.audience.admit(key, party.name)
            return Answer([start], game.round)
        if not isinstance(stage, HostLobby):
            return Answer(self._turn_away(key, party))
        if not vouched:
            self.here.events.append(TurnedAway(party.name, "code"))
            return Answer([Refuse("locked")])
        objection = stage.admit(key, party)
        return Answer([objection]) if objection else Answer((), stage.round)

    def _comes_to_watch(self, game: Playing, key: bytes, party: Party) -> bool:
        """One who has left the game, or was put out of it, may watch the rest."""
        if party.players or party.after == game.lineup.table or game.still_plays(key):
            return False
        if self.stage is game:
            return self._keeps_watchers
        # One who lost its link near the end is still owed the ending.
        return party.nonce == FOLLOWING and isinstance(self.stage, HostLobby)

    def _turn_away(self, key: bytes, party: Party) -> list[Message]:
        stage, way = self.stage, None
        if party.after is None and (reply := self._way_for_a_sleeper(key)) is not None:
            return reply
        if isinstance(stage, Lobby) and (self._knows(party.after) or not party.players):
            way = stage.referral()
        elif isinstance(stage, Playing) and party.after != stage.lineup.table:
            if party.players and stage.peer.computer == 0 and not stage.is_with(key):
                self.here.events.append(TurnedAway(party.name, "started"))
            elif not (party.players or self._keeps_watchers) and (keeper := stage.keeper):
                way = Referral(keeper, *self.here.whereabouts(keeper))
        return [*([way] if way else []), self._going or Refuse("unknown")]

    @property
    def _keeps_watchers(self) -> bool:
        return isinstance(self.stage, Playing) and self.stage.keeper == self.here.key.public

    @property
    def _going(self) -> Going | None:
        if isinstance(self.stage, GameStage):
            return Going(self.stage.lineup.table)
        return Going(last.table) if (last := self.here.state.last) else None

    def _knows(self, table: bytes | None) -> bool:
        """Whether this is one of the games of this evening."""
        last = self.here.state.last
        return self.here.state.score.has(table) or (last is not None and table == last.table)

    def _way_for_a_sleeper(self, key: bytes) -> list[Message] | None:
        """For one who had a seat in a game that was given up, and may never have heard of it.

        It would take `going` for a refusal, so until I know the way I leave it to call again.
        """
        last = self.here.state.last
        if isinstance(self.stage, Lobby) and last and last.again and key in last.stayers:
            return [way] if (way := self.stage.referral()) else []
        return None

    def _needs_no_code(self, key: bytes) -> bool:
        """Those who play this game or played the last have shown it before."""
        state, game = self.here.state, self.stage
        if isinstance(game, Playing):
            return state.code is None or game.is_with(key)
        return state.code is None or (state.last is not None and key in state.last.computers)


def has_restarted(start: Start2, key: bytes, party: Party) -> bool:
    """A charter holds only for the run of a guest's program that it names by its nonce."""
    return all((it.key, it.nonce) != (key, party.nonce) for it in start.charter.computers)
