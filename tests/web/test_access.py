import pytest

from p2p_sequence.presenter.viewer import OWNER_IN_BROWSER, SHARED_SCREEN
from p2p_sequence.web import limits
from p2p_sequence.web.access import Access, TooManyGuesses, WrongCode
from p2p_sequence.web.limits import Pool, Room

SECRET, OTHER_SECRET = "a" * 32, "b" * 32


def test_each_pass_gives_its_own_eyes_and_the_same_ones_after_a_resume():
    access = Access({})
    passes = [
        f"mine.{access.owner}",
        f"board.{access.token}",
        f"phone.{access.token}.{SECRET}",
        f"phone.{access.token}.{OTHER_SECRET}",
    ]
    owner, board, one, other = viewers = [access.viewer(each) for each in passes]
    assert (owner, board) == (OWNER_IN_BROWSER, SHARED_SCREEN)
    assert (one.role, other.role) == ("phone", "phone")
    assert one.id != other.id
    assert [Access(access.kept).viewer(each) for each in passes] == viewers
    assert [Access({}).viewer(each) for each in passes] == [None] * 4


def test_the_id_that_is_saved_does_not_open_the_seat():
    access = Access({})
    seated = access.viewer(f"phone.{access.token}.{SECRET}")
    assert SECRET not in seated.id
    assert access.viewer(f"phone.{access.token}.{seated.id}") != seated


@pytest.mark.parametrize(
    "shown",
    [
        "",
        "mine.{token}",
        "board.{code}",
        "board.{token}x",
        "board.é",
        "phone.{token}",
        "phone.{token}.short",
        "phone.wrong." + SECRET,
        "owner.{owner}",
    ],
)
def test_anything_else_is_no_pass(shown):
    access = Access({})
    assert access.viewer(shown.format(**access.kept)) is None


def test_the_code_can_be_typed_with_spaces_and_any_digits_and_as_often_as_wanted():
    access = Access({"code": "012345"})
    for typed in ["012 345", "012-345", "٠١٢٣٤٥"] * 20:
        assert access.token_for(typed, "10.7.0.2") == access.token


def test_an_address_that_guesses_is_stopped_even_when_it_is_right(monkeypatch):
    now = [0]
    monkeypatch.setattr("time.monotonic", lambda: now[0])
    access = Access({"code": "012345"})
    for guess in range(5):
        with pytest.raises(WrongCode):
            access.token_for(f"{guess:06}", "10.7.0.2")
    with pytest.raises(TooManyGuesses):
        access.token_for("012345", "10.7.0.2")
    assert access.token_for("012345", "10.7.0.3") == access.token
    now[0] += 31
    assert access.token_for("012345", "10.7.0.2") == access.token


def test_guessing_from_many_addresses_is_stopped_too(monkeypatch):
    monkeypatch.setattr("time.monotonic", lambda: 0)
    access = Access({"code": "012345"})
    for number in range(20):
        with pytest.raises(WrongCode):
            access.token_for("", f"10.7.0.{number}")
    with pytest.raises(TooManyGuesses):
        access.token_for("012345", "10.7.1.1")


def test_a_full_pool_puts_out_the_oldest_of_whoever_takes_the_most():
    pool = Pool(Room(for_one=3, for_all=5))
    assert pool.admit("phone", "a") is None
    assert [pool.admit(number, "b") for number in range(5)] == [None, None, None, 0, 1]
    assert pool.admit("second", "c") is None
    assert pool.admit("third", "d") == 2
    assert list(pool.members) == ["phone", 3, 4, "second", "third"]


def test_only_so_many_addresses_are_remembered(monkeypatch):
    monkeypatch.setattr("time.monotonic", lambda: 0)
    rates = limits.RateByAddress(limits.Rate(1, 1))
    assert [rates.spend("first"), rates.spend("first")] == [True, False]
    assert all(rates.spend(str(number)) for number in range(limits.ADDRESSES_TRACKED))
    assert rates.spend("first")
