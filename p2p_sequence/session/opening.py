"""The ways into an evening. Each makes a state or loads one, and gives a session that runs it."""

import secrets
import time
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial

from msgspec.structs import replace

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.network.addresses import HOST_PORTS
from p2p_sequence.network.code import make_code, normalise, tidy_code
from p2p_sequence.network.credentials import Credentials
from p2p_sequence.network.endpoint import Endpoint
from p2p_sequence.network.invitation import Invitation, read_invitation
from p2p_sequence.network.listing import Listing
from p2p_sequence.session.causes import BlankCode, TooFewSeats
from p2p_sequence.session.commands import flaw_in
from p2p_sequence.session.disk import Disk
from p2p_sequence.session.driver import Session
from p2p_sequence.session.events import Listening
from p2p_sequence.session.internet import go_online
from p2p_sequence.session.lobby.host import first_plan
from p2p_sequence.session.machine import Machine
from p2p_sequence.session.options import Options, Setup, remember_setup
from p2p_sequence.session.saved import SavedEvening, reload
from p2p_sequence.session.search import find_table
from p2p_sequence.session.state import InLobby, State
from p2p_sequence.storage.causes import Damaged
from p2p_sequence.storage.evenings import EveningFile
from p2p_sequence.storage.journal import Journal
from p2p_sequence.storage.keys import claim_identity, hold_name
from p2p_sequence.storage.store import Store, login_name
from p2p_sequence.table.causes import BadLog
from p2p_sequence.wire.text import check_name


def host(options: Options, setup: Setup, bots: int) -> Session:
    code = make_code() if options.code == "" else options.code
    if code is not None and not normalise(code):
        raise BlankCode
    with ExitStack() as held:
        state = _lay_table(options, setup, bots, held, solo=False)
        state.code = code
        return _open(options, state, held, HOST_PORTS if options.port is None else [])


def solo(options: Options, setup: Setup) -> Session:
    bots = max(0, setup.settings.players - max(1, len(options.players)))
    with ExitStack() as held:
        return _open(options, _lay_table(options, setup, bots, held, solo=True), held, None)


def join(options: Options, where: str | Listing | None) -> Session:
    """With no players, this computer watches, from the lobby or the middle of a game."""
    invitation = read_invitation(where) if isinstance(where, str) else None
    with ExitStack() as held:
        state = _new_state(options, held)
        if invitation:
            state.invitation, state.online = str(invitation), True
        elif options.code:
            state.code = tidy_code(options.code)
        return _open(options, state, held, [], where=invitation or where)


def resume(options: Options, saved: SavedEvening) -> Session:
    store = Store(options.data_dir)
    with ExitStack() as held:
        journal = Journal(store.journal_path(saved.game.id)) if saved.game else None
        if journal:
            held.callback(journal.close)
        evening = EveningFile(store.data_dir, saved.evening)
        held.callback(evening.close)
        state = reload(store, saved)
        state.closed = False
        _follow_front_end(state, options)
        if lock := hold_name(store.data_dir, state.name):
            held.callback(lock.release)
        ports = None if state.port is None else [state.port]
        return _open(options, state, held, ports, evening=evening, journal=journal)


def _new_state(options: Options, held: ExitStack) -> State:
    store = Store(options.data_dir)
    asked = check_name(options.name or store.last_name())
    name, key, lock = claim_identity(store.data_dir, asked)
    held.callback(lock.release)
    store.remember_name(asked)
    unnamed = not options.name and asked == login_name()
    state = State(name, key.seed, None, options.level, unnamed=unnamed)
    for player in options.players:
        state.add_to_party(player)
    return state


def _lay_table(options: Options, setup: Setup, bots: int, held: ExitStack, *, solo: bool) -> State:
    if flaw := flaw_in(setup):
        raise flaw
    setup = setup.fitting(len(options.players) + bots)
    if len(options.players) + bots > setup.settings.players:
        raise TooFewSeats(len(options.players), max(0, setup.settings.players - bots))
    state = _new_state(options, held)
    if options.attended:
        store = Store(options.data_dir)
        remember_setup(store, setup, solo)
        store.remember_level(options.level)
    key = SigningKey(state.key).public
    plan = first_plan(setup, key, state.applicants(), bots, by_laptop=options.asks)
    state.stage = InLobby(key, plan, arranging=options.begins_by_hand)
    state.leeway = setup.leeway
    return state


def _open(
    options: Options,
    state: State,
    held: ExitStack,
    ports: Sequence[int] | None,
    *,
    where: str | Listing | Invitation | None = None,
    evening: EveningFile | None = None,
    journal: Journal | None = None,
) -> Session:
    """`ports` are tried before any free one, unless the user has named one. None is for solo."""
    store, endpoint, search = Store(options.data_dir), None, None
    if evening is None:
        evening = EveningFile(store.data_dir)
        held.callback(evening.close)
    with ExitStack() as unless_opened:
        if ports is not None:
            if options.internet:
                go_online(state)
            # Port 0 names none: the others can only call me back on the port that they know.
            wanted = [options.port] if options.port else [*filter(None, ports), 0]
            credentials = Credentials(SigningKey(state.key))
            endpoint = Endpoint(credentials, options.bind, wanted, options.discovery)
            unless_opened.callback(endpoint.listener.release_port)
            state.port = endpoint.port
            if state.stage is None:
                search = partial(find_table, options, where, credentials)
        state.attended = options.attended
        try:
            game = journal.take_contents() if journal else None
            machine = Machine(state, options, secrets.token_bytes(32), time.monotonic(), game)
        except BadLog as error:
            raise Damaged(journal.path if journal else evening.path) from error
        unless_opened.pop_all()
    if endpoint:
        hosting = machine.view().stage == "hosting"
        code, told = state.code if hosting else None, state.invitation if state.online else None
        machine.here.events.insert(0, Listening(endpoint.port, code, told))
    disk = Disk(store, evening, state.name, held.pop_all())
    if journal:
        disk.journals[journal.path.stem] = journal
    return Session(machine, disk, endpoint, search)


def _follow_front_end(state: State, options: Options) -> None:
    """An evening begun at the keyboard may be resumed by a program, and the other way round."""
    for player in state.players.values():
        if player.kind != "phone":
            kind = "keyboard" if options.attended else "program"
            resting = player.resting and options.attended
            state.players[player.id] = replace(player, kind=kind, resting=resting)
    if isinstance(state.stage, InLobby) and not options.attended:
        state.stage.arranging = False
