import asyncio
from types import SimpleNamespace

import pytest

from p2p_sequence.network import code
from p2p_sequence.network.causes import CodeNeeded, refusal
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.session import causes
from p2p_sequence.session.commands import Resign
from p2p_sequence.session.events import Listening, TurnedAway
from p2p_sequence.session.machine import REFUSALS_TOLD
from p2p_sequence.table.events import Started
from p2p_sequence.wire.codec import Malformed
from p2p_sequence.wire.link import Confirm, Going, Pake, Refuse
from p2p_sequence.wire.lobby import Plan
from tests.session.company import hear, last_words, play


async def guess(puppet, host, word):
    """Why it was refused, or None."""
    answer = await code.show_code(await puppet.dial(host.port), word, puppet.key.public)
    return answer and explain(refusal(answer.reason)).cause


@pytest.mark.parametrize(
    "typed",
    ["RED FOX 9", "redfox9", " red - fox\t9\r\n", "\ufeffred–fox‑9", "ｒｅｄ\u00a0fox－９"],
)
def test_a_code_has_one_spelling(typed):
    assert code.normalise(typed) == code.normalise("red-fox-9") != code.normalise("red-fox-8")


def test_a_code_is_the_same_in_an_ascii_locale():
    assert code.normalise("CAFÉ".encode().decode("ascii", "surrogateescape")) == "café".encode()
    assert code.normalise("\ud800") != code.normalise("\udcff")


async def test_a_made_up_code_lets_in_only_those_who_know_it(company):
    host = await company.host(code="")
    word = host.heard(Listening)[0].code
    missing, mistyped = company.join(host, "cy"), company.join(host, "di", code=word + "s")
    for guest, cause in ((missing, "is locked with a code"), (mistyped, "is not this table's")):
        failure = await guest.failure()
        assert isinstance(failure, CodeNeeded)
        assert cause in explain(failure).cause
    assert host.names == ["ada", None]
    assert set(host.heard(TurnedAway)) == {TurnedAway("cy", "code"), TurnedAway(None, "code")}
    guest = company.join(host, code=word.upper().replace("-", " "))
    assert (await guest.hears(Started)).hands.keys() == {1}
    assert "already started" in await company.join(host, "eve", code=word).cause()


async def test_a_code_is_not_taken_for_granted_at_a_table_that_has_none(company):
    guest = company.join(await company.host(), code="red")
    assert "has no code" in await guest.cause()


async def test_a_code_of_nothing_locks_no_table(company):
    with pytest.raises(causes.BlankCode) as caught:
        await company.host(code=" - ")
    assert "only spaces and hyphens" in explain(caught.value).cause


async def test_a_wrong_confirmation_gets_neither_a_seat_nor_the_hosts_own(company):
    host, puppet = await company.host(code="red"), company.puppet()
    opening = code._Exchange("blue", bytes(32), bytes(32), hosting=False).opening
    link = await puppet.dial(host.port, opening, Confirm(bytes(32)), puppet.party())
    await hear(link, Pake)
    assert await hear(link, Refuse, Confirm) == Refuse("code")
    assert host.names == ["ada", None]


async def test_a_host_who_does_not_know_the_code_cannot_echo_its_way_in(company):
    host = company.puppet()
    guest = company.join(host, code="red")
    link = await host.caller()
    link.send([code._Exchange("blue", link.key, host.key.public, hosting=True).opening])
    link.send([await hear(link, Confirm)])
    assert await last_words(link) == []
    assert isinstance(await guest.failure(), CodeNeeded)


async def test_a_go_between_cannot_pass_on_a_guests_proof(company):
    host, middle = await company.host(code="red"), company.puppet()
    company.join(middle, code="red")
    guest_side, host_side = await middle.caller(), await middle.dial(host.port)
    host_side.send([await hear(guest_side, Pake)])
    guest_side.send([await hear(host_side, Pake)])
    host_side.send([await hear(guest_side, Confirm)])
    assert await hear(host_side, Refuse, Confirm) == Refuse("code")


@pytest.mark.parametrize("message", [bytes(33), b"A" + bytes(32), b"A\1" + bytes(31), b"B" * 33])
async def test_what_is_not_spake2_closes_the_link(company, message):
    host = await company.host(code="red")
    assert await last_words(await company.puppet().dial(host.port, Pake(message))) == []
    with pytest.raises(Malformed):
        code._Exchange("red", bytes(32), bytes(32), hosting=True).confirmations(Pake(message))


@pytest.mark.parametrize("limit", ["GUESSES_FROM_ONE_ADDRESS", "GUESSES_FROM_ALL"])
async def test_wrong_guesses_run_out_and_right_ones_cost_nothing(company, monkeypatch, limit):
    monkeypatch.setattr(code, limit, (1 / 30, 2))
    host = await company.host(code="red")
    answers = [await guess(company.puppet(), host, word) for word in ("red", "a", "red", "b")]
    assert answers == [None, "That code is not this table's."] * 2
    # The right code must look like any other now, or guessing could go on.
    assert "too many wrong codes" in await guess(company.puppet(), host, "red")
    await asyncio.sleep(31)
    assert await guess(company.puppet(), host, "red") is None


async def test_exchanges_that_are_begun_and_left_run_out_too(company, monkeypatch):
    monkeypatch.setattr(code, "ATTEMPTS", (1, 1))
    host, puppet = await company.host(code="red"), company.puppet()
    opening = code._Exchange("blue", bytes(32), bytes(32), hosting=False).opening
    answers = [await hear(await puppet.dial(host.port, opening), Pake, Refuse) for _ in range(2)]
    assert isinstance(answers[0], Pake)
    assert answers[1] == Refuse("guesses")


async def test_only_so_many_callers_addresses_are_remembered(monkeypatch):
    monkeypatch.setattr(code, "ATTEMPTS", (0, 0))
    guard = code.Guard("red", bytes(32))
    for number in range(code.MOST_ADDRESSES_TRACKED + 5):
        caller = SimpleNamespace(remote=f"fd00::{number}")
        assert await guard.check(caller, Pake(bytes(33))) == Refuse("guesses")
    assert len(guard._callers) == code.MOST_ADDRESSES_TRACKED


async def test_a_host_who_stalls_over_the_code_is_given_up_on(company):
    guest = company.join(company.puppet(), code="red")
    assert "No table answered" in await guest.cause()


async def test_a_stranger_cannot_fill_the_hosts_screen_by_knocking(company):
    _, burst = REFUSALS_TOLD
    host, puppet = await company.host(code="red"), company.puppet()
    for _ in range(2 * burst):
        assert await last_words(await puppet.dial(host.port, puppet.party())) == [Refuse("locked")]
    assert host.heard(TurnedAway) == [TurnedAway("mal", "code")] * burst


async def test_between_games_a_stranger_still_needs_the_code(company):
    host = await company.host(code="fox", attended=True)
    [bob] = await company.seat(host, "bob", code="fox", attended=True)
    await play([host, bob], 0)
    bob.do(Resign())
    await host.until(lambda: host.view.ended and host.lobby)
    puppet = company.puppet()
    link = await puppet.dial(host.port, puppet.party())
    assert await hear(link, Refuse, Plan) == Refuse("locked")


async def test_only_a_computer_that_lets_people_in_checks_a_guess(company):
    """Or each guest would give a guesser a fresh allowance."""
    host = await company.host(3, code="fox")
    [bob] = await company.seat(host, "bob", code="fox")
    opening = code._Exchange("fox", bytes(32), bytes(32), hosting=False).opening
    assert await last_words(await company.puppet().dial(bob.port, opening)) == [Refuse("unknown")]
    await play([host, bob, *await company.seat(host, "cy", code="fox")], 0)
    going = Going(host.game.lineup.table)
    assert await last_words(await company.puppet().dial(bob.port, opening)) == [going]
