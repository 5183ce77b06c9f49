"""What is made of announcements. zeroconf's own side is played by the test, so nothing is sent."""

import asyncio
import socket
from types import SimpleNamespace

import pytest
import zeroconf.asyncio
from zeroconf import ServiceStateChange

from p2p_sequence.network import first_question, mdns
from p2p_sequence.network.addresses import LOOPBACK
from p2p_sequence.wire.fields import MOST_ADDRESSES
from p2p_sequence.wire.txt import SERVICE, Place, write_txt
from tests.network.adapters import pretend
from tests.session.company import until


@pytest.fixture
def announce(monkeypatch):
    """Announces so many tables at once, and returns the sightings."""
    pretend(monkeypatch, {"wlan0": "192.0.2.1/24", "docker0": "172.17.0.1/16"})
    browser = mdns.Mdns(None)
    browser._zeroconf = SimpleNamespace(zeroconf=None)

    async def announced(labels, hosts=("192.0.2.2",), txt=b""):
        async def found(*_):
            return True

        info = SimpleNamespace(
            async_request=found, port=9, text=txt, parsed_addresses=lambda: hosts
        )
        monkeypatch.setattr(zeroconf.asyncio, "AsyncServiceInfo", lambda *_: info)
        for label in labels:
            browser._changed(f"{label}.{SERVICE}", ServiceStateChange.Added)
        assert len(browser._lookups) <= mdns.MOST_SIGHTINGS
        await asyncio.gather(*browser._lookups.values())
        return list(browser.sightings.values())

    return announced


async def test_only_addresses_that_lead_to_the_announcer_are_kept(announce):
    place = Place(bytes(32), 1)
    hosts = ["0.0.0.0", "172.17.0.1", "224.0.0.251", "192.0.2.2"]
    assert await announce("a", hosts, write_txt("ada", place)) == [((("192.0.2.2", 9),), place)]


async def test_malformed_txt_data_is_passed_over(announce):
    assert await announce("a", txt=b"\x09game=") == []


@pytest.mark.parametrize("key", [b"game", b"GAME", b"Game"])
async def test_a_txt_key_is_read_in_any_letter_case(announce, key):
    place = Place(bytes(range(32)), 1)
    (sighting,) = await announce("a", txt=write_txt("ada", place).replace(b"game", key))
    assert sighting.place == place


async def test_a_flood_of_announcements_is_bounded(announce):
    hosts = [f"192.0.2.{n}" for n in range(2, 50)]
    await announce(range(1000), hosts)
    sightings = await announce(range(1000, 1010), hosts)
    assert len(sightings) == mdns.MOST_SIGHTINGS
    assert {len(each.addresses) for each in sightings} == {MOST_ADDRESSES}


@pytest.fixture
def responder(monkeypatch):
    """A socket on loopback that gets the first question in place of the multicast group."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sock:
        sock.bind((LOOPBACK, 0))
        sock.settimeout(20)
        monkeypatch.setattr(first_question, "MDNS_GROUP", LOOPBACK)
        monkeypatch.setattr(first_question, "MDNS_PORT", sock.getsockname()[1])
        monkeypatch.setattr(first_question, "ANSWER_TIME", 20)
        yield sock


async def test_a_search_asks_once_from_its_own_port_and_then_by_multicast(monkeypatch, responder):
    kinds, filed = [], []
    monkeypatch.setattr(
        zeroconf.asyncio,
        "AsyncServiceBrowser",
        lambda *_, question_type: kinds.append(question_type) or "a browser",
    )
    manager = SimpleNamespace(async_updates_from_response=filed.append)
    browser = mdns.Mdns(LOOPBACK)
    browser._zeroconf = SimpleNamespace(zeroconf=SimpleNamespace(record_manager=manager))
    browser.browse(lambda: None)
    browser.browse(lambda: None)
    assert (kinds, len(browser._asking)) == ([zeroconf.DNSQuestionType.QM], 1)

    packet, asker = responder.recvfrom(512)
    question = zeroconf.DNSIncoming(packet)
    assert question.is_query()
    assert [(each.name, each.type) for each in question.questions] == [(SERVICE, 12)]
    answer = zeroconf.DNSOutgoing(0x8400, multicast=False)
    answer.add_answer_at_time(zeroconf.DNSPointer(SERVICE, 12, 1, 120, f"a.{SERVICE}"), 0)
    [good] = answer.packets()
    for each in (b"junk", packet, good):
        responder.sendto(each, asker)
    await until(lambda: filed)
    assert [[record.alias for record in each.answers()] for each in filed] == [[f"a.{SERVICE}"]]
    browser._asking[0].cancel()


async def test_two_guests_first_questions_differ_since_zeroconf_drops_a_duplicate(responder):
    for asking in first_question.ask([LOOPBACK] * 4, lambda _: None):
        asking.cancel()
    assert len({responder.recv(512) for _ in range(4)}) > 1


async def test_only_so_many_answers_to_the_first_question_are_read(monkeypatch, responder):
    monkeypatch.setattr(first_question, "MOST_ANSWERS", 3)
    answers = []
    [collecting] = first_question.ask([LOOPBACK, "::1"], answers.append)
    _, asker = responder.recvfrom(512)
    for number in range(5):
        responder.sendto(bytes([number]), asker)
    await collecting
    assert answers == [b"\0", b"\1", b"\2"]


async def test_a_name_that_could_not_be_asked_about_again_is_forgotten():
    browser, cache = mdns.Mdns(None), zeroconf.DNSCache()
    browser._zeroconf = SimpleNamespace(zeroconf=SimpleNamespace(cache=cache))
    # This is what zeroconf makes of thirty bytes that are not UTF-8.
    odd, usual = (f"{label}.{SERVICE}" for label in ("\ufffd" * 30, "a"))
    cache.async_add_records([zeroconf.DNSPointer(SERVICE, 12, 1, 4500, it) for it in (odd, usual)])
    browser._changed(odd, ServiceStateChange.Added)
    assert [each.alias for each in cache.entries_with_name(SERVICE)] == [usual]
    assert browser._lookups == {}
