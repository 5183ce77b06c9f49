"""What is made of announcements. zeroconf's own side is played by the test, so nothing is sent."""

import asyncio
from types import SimpleNamespace

import pytest
import zeroconf.asyncio
from zeroconf import ServiceStateChange

from p2p_sequence.network import mdns
from p2p_sequence.wire.fields import MOST_ADDRESSES
from p2p_sequence.wire.txt import SERVICE, Place, write_txt
from tests.network.adapters import pretend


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


def test_a_search_asks_for_a_multicast_answer_as_well(monkeypatch):
    asked = []
    monkeypatch.setattr(
        zeroconf.asyncio,
        "AsyncServiceBrowser",
        lambda *_, question_type: asked.append(question_type),
    )
    browser = mdns.Mdns(None)
    browser._zeroconf = SimpleNamespace(zeroconf=None)
    browser.browse(lambda: None)
    browser.browse(lambda: None)
    assert asked == [None, zeroconf.DNSQuestionType.QM]
