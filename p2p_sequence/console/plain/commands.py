"""What each line typed in `--plain` does."""

from p2p_sequence.console.driver import Driver
from p2p_sequence.console.folding import say
from p2p_sequence.console.plain.narrator import describe_lobby, describe_turn
from p2p_sequence.errors import Failure
from p2p_sequence.presenter import parser
from p2p_sequence.presenter.wording import phrases, readout
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.presenter.wording.reasons import describe_reason
from p2p_sequence.rules.moves import Move
from p2p_sequence.rules.view import View
from p2p_sequence.session.events import LobbyView
from p2p_sequence.session.session import Session
from p2p_sequence.table.events import Player, Snapshot

QUIT = frozenset({"quit", "exit", "q"})

_HELP = (
    "To move, type a card and a space (7H d6), or only the space, or dead 7H.",
    "hand: your cards. options: what each can do. hint: a good move, and why.",
    *readout.BOARD_HELP,
    "last: the latest moves. who: the seats, and whose turn it is.",
    "rules: the rules at this table. say TEXT: chat to everyone.",
    "vote, unvote: go on without a missing player, or take that back.",
    "quit: save the game and leave. resign: give up your seat for good.",
    "rematch: once the game is over, play again.",
)
_LOBBY_HELP = (
    "who: the seats, the address to join, and the words to compare.",
    "team: as a guest, move to the next team. rules: the rules at this table.",
    "As the host, bots: fill the empty seats. swap 2 3: exchange two seats.",
    "As the host, remove 2: send away whoever is in that seat.",
    "quit: leave the table.",
)
_LOBBY_COMMANDS = frozenset({"team", "bots", "swap", "remove"})
_TABLE_COMMANDS = readout.BOARD_COMMANDS | {"hand", "last", "vote", "unvote", "resign", "say"}
_WHOLE_LINES = QUIT | {"team", "bots", "vote", "unvote", "rematch", "r"}
"""These act at once, so they must not be the first word of a remark or of a move."""


def split_command(line: str) -> tuple[str, str]:
    """The first word in lower case, and the rest as it was typed. Talk may come back whole."""
    command, *rest = line.strip().split(maxsplit=1) or [""]
    command = command.lower().removeprefix("/")
    return (line, "") if rest and command in _WHOLE_LINES else (command, "".join(rest))


class Commands:
    """A person is told when a command comes too early. A pipe's lines wait for their moment."""

    def __init__(self, session: Session, driver: Driver, patient: bool) -> None:
        self._session = session
        self._driver = driver
        self._patient = patient
        self._choices: tuple[Move, ...] = ()
        """The moves between which the last question asked."""
        self._removing: Player | None = None
        """Whom the host was last asked about removing."""

    async def obey(self, line: str) -> None:
        try:
            await self._obey(line)
        except ValueError as refusal:  # An illegal move, chat that is too long, and the like
            text = explain(refusal) if isinstance(refusal, Failure) else refusal
            say(phrases.sentence(phrases.without_glyphs(str(text))))

    async def _obey(self, line: str) -> None:
        command, rest = split_command(line)
        if command in ("help", "?"):
            say(*(_LOBBY_HELP if self._waiting_for_players() else _HELP))
        elif command in ("who", "rules"):
            await self._seated()
            self._about_the_table(command)
        elif command in _LOBBY_COMMANDS:
            await self._seated()
            self._arrange(command, rest)
        elif command in _TABLE_COMMANDS:
            await self._at_table(command, rest, await self._table())
        elif command == "options":
            say(*describe_turn(await self._my_turn()))
        elif command == "hint":
            await self._my_turn()
            move, reason = await self._session.hint()
            say(phrases.sentence(f"Try {move}: {describe_reason(reason)}"))
        elif command == "rematch":
            say("A rematch can start once this game is over.")
        elif parser.looks_like_move(line):
            self._move(line, await self._my_turn())
        elif command:
            say("That is neither a move, such as 7H d6, nor a command. Type help for the list.")

    def _waiting_for_players(self) -> bool:
        lobby = self._session.lobby
        return self._session.table is None and lobby is not None and None in lobby.seats

    async def _seated(self) -> None:
        if self._patient:
            await self._driver.until(lambda: self._session.lobby or self._session.table)

    def _begun(self) -> Snapshot | None:
        table = self._session.table
        return table if table and (table.dealt or table.droppable or table.verdict) else None

    async def _table(self) -> Snapshot:
        if self._patient:
            await self._driver.until(self._begun)
        if table := self._begun():
            return table
        raise ValueError("the game has not started yet")

    async def _my_turn(self) -> View:
        table = await self._table()
        if table.verdict:
            raise ValueError("the game is over")
        if table.view is None and not self._patient:
            raise ValueError(f"it is not your turn. {phrases.waiting_for(table)}")
        return await self._driver.my_turn()

    def _move(self, line: str, view: View) -> None:
        choices, self._choices = self._choices, ()
        space, card = parser.read_space(line), parser.read_card(line)
        for move in choices:
            answer = move.space == space if move.kind == "play" else move.card == card
            if answer and move in view.legal:
                self._session.play(move)
                return
        try:
            self._session.play(parser.parse_move(line, view))
        except parser.AmbiguousMove as question:
            self._choices = question.choices
            raise

    def _about_the_table(self, command: str) -> None:
        table, lobby = self._session.table, self._session.lobby
        if table and command == "rules":
            say(*phrases.rules_in_force(table.game.settings))
        elif table:
            say(*readout.describe_seats(table.players, table.seat, table.game.settings))
            if table.game.absent:
                say(f"Gone: {phrases.names_of(sorted(table.game.absent), table.players)}.")
            say(f"{phrases.words_to_compare(table.words)}.", phrases.waiting_for(table))
        elif lobby and command == "rules":
            say(*phrases.rules_in_force(lobby.settings))
        elif lobby:
            say(*describe_lobby(lobby), f"{phrases.words_to_compare(lobby.words)}.")
            say(phrases.ABOUT_THE_WORDS)
        else:
            say("You are not at a table yet.")

    async def _at_table(self, command: str, rest: str, table: Snapshot) -> None:
        match command:
            case "hand":
                say(f"Your hand: {', '.join(table.hand) or 'empty'}.")
            case "last":
                latest = table.moves[-len(table.players) :]
                told = [f"{phrases.describe_move(moved, table.players)}." for moved in latest]
                say(*told or ["Nobody has moved yet."])
            case "say":
                self._session.say(rest)
            case "vote" if not table.droppable:
                say("Nobody is missing, so there is nothing to vote on.")
            case "vote":
                self._session.vote(True)
            case "unvote":
                self._session.vote(False)
                say("You are not voting to go on without anyone.")
            case "resign" if table.verdict:
                say("The game is over.")
            case "resign" if rest.lower() == "yes":
                self._session.resign()
                # The end of a pipe must not close the session before the table has heard.
                await self._driver.until(lambda: not self._patient)
            case "resign":
                say("Resigning gives up your seat for good. To do it, type: resign yes")
            case _:
                say(*readout.read_out(command, rest, table.game))

    def _arrange(self, command: str, rest: str) -> None:
        lobby = self._session.lobby
        if lobby is None or self._session.table is not None:
            raise ValueError("seats can be changed only in the lobby")
        if command == "team":
            if lobby.seat == 0:
                raise ValueError("the host keeps seat 1; move the others, as in: swap 2 3")
            self._session.change_team()
        elif lobby.seat != 0:
            raise ValueError("only the host can do that")
        elif command == "bots":
            self._session.fill_with_bots()
        elif command == "swap":
            first, second = _guest_seats(rest, lobby, "swap 2 3")
            if not (lobby.seats[first] or lobby.seats[second]):
                raise ValueError("both seats are empty, so there is nothing to swap")
            self._session.swap_seats(first, second)
        else:
            self._remove(parser.tidy(rest), lobby)

    def _remove(self, typed: str, lobby: LobbyView) -> None:
        (seat,) = _guest_seats(typed.removesuffix(" yes"), lobby, "remove 2")
        if (player := lobby.seats[seat]) is None:
            raise ValueError("that seat is empty")
        # Somebody else may have taken the seat since the question.
        sure = typed.endswith(" yes") and self._removing in (None, player)
        if sure or self._patient:
            self._removing = None
            self._session.remove(seat)
        else:
            self._removing = player
            say(f"{phrases.cost_of_removal(player)} To do it, type: remove {seat + 1} yes")


def _guest_seats(typed: str, lobby: LobbyView, example: str) -> list[int]:
    """As many seats as the example names. People count them from 1."""
    numbered = {str(seat + 1): seat for seat in range(1, len(lobby.seats))}
    words = parser.tidy(typed).split()
    if len(words) != example.count(" ") or not all(word in numbered for word in words):
        raise ValueError(f"give seat numbers from 2 to {len(lobby.seats)}, as in: {example}")
    return [numbered[word] for word in words]
