import asyncio
import datetime
import os
import re
import ssl
import tempfile
import warnings
from contextlib import closing, suppress
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec.structs import replace

from p2p_sequence.errors import Failure
from p2p_sequence.network import handshake
from p2p_sequence.network.credentials import ALPN, Credentials, key_in
from p2p_sequence.network.finder import knock
from p2p_sequence.network.link import BROKEN, frame
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.session.events import TurnedAway
from p2p_sequence.wire.codec import Malformed
from p2p_sequence.wire.fields import FRAME_SIZE, LINK_VERSION
from p2p_sequence.wire.link import Ping
from p2p_sequence.wire.lobby import Plan
from tests.session.company import HERE, NEVER, drain, hear, last_words, until

DER, PEM = serialization.Encoding.DER, serialization.Encoding.PEM
LATER = handshake.MAGIC + (LINK_VERSION + 1).to_bytes(2) + bytes(2)


@pytest.fixture(autouse=True)
def no_time_limit(monkeypatch):
    monkeypatch.setattr(handshake, "HANDSHAKE_TIME", NEVER)


def certify(subject, key, issuer, signer, until=9999):
    names = [x509.Name.from_rfc4514_string(f"CN={name}") for name in (issuer, subject)]
    return (
        x509.CertificateBuilder(*names, key.public_key(), serial_number=1)
        .not_valid_before(datetime.datetime(1970, 1, 1))
        .not_valid_after(datetime.datetime(until, 1, 1))
        .add_extension(x509.BasicConstraints(key is signer, None), critical=True)
        .sign(signer, None if isinstance(signer, Ed25519PrivateKey) else hashes.SHA256())
    )


def tweak_contexts(puppet, tweak):
    def context(theirs, *, server):
        made = Credentials.context(puppet.credentials, theirs, server=server)
        return tweak(made) or made

    puppet.credentials.context = context


async def is_seated(puppet, host):
    try:
        await hear(await puppet.dial(host.port, puppet.party()), Plan)
    except BROKEN:
        return False
    return True


async def answering(real_company, data):
    """The port of something that answers every knock with these bytes, and then says no more."""

    async def answer(reader, writer):
        real_company.resources.callback(writer.close)
        with suppress(*BROKEN):
            await reader.readexactly(len(handshake.preface(b"")))
            writer.write(data)

    server = await asyncio.start_server(answer, HERE, 0)
    real_company.resources.callback(server.close)
    return server.sockets[0].getsockname()[1]


async def knock_fails(real_company, data):
    with pytest.raises(Failure) as caught:
        await asyncio.wait_for(knock(HERE, await answering(real_company, data)), 40)
    return str(explain(caught.value))


EARLIER_OFFERS = [[], ["p2p-sequence/2"]]
"""The ALPN protocols that versions 1 and 2 offer."""


def outdate(puppet, offer):
    def context(theirs, *, server):
        with patch.object(ssl.SSLContext, "set_alpn_protocols"):
            made = Credentials.context(puppet.credentials, theirs, server=server)
        made.set_alpn_protocols(offer)
        return made

    puppet.credentials.context = context


def hello_of(caller, listener):
    """The first bytes of TLS that the one would send to the other."""
    context = caller.credentials.context(listener.credentials.certificate, server=False)
    sent = ssl.MemoryBIO()
    with pytest.raises(ssl.SSLWantReadError):
        context.wrap_bio(ssl.MemoryBIO(), sent).do_handshake()
    return sent.read()


async def past_the_preface(real_company, caller, listener):
    sock = await real_company.connect(
        listener.port, handshake.preface(caller.credentials.certificate)
    )
    assert await handshake.read_preface(sock) == listener.credentials.certificate
    return sock


async def test_both_ends_of_a_link_name_version_3(real_company):
    one, other = real_company.puppet(), real_company.puppet()
    ends = await one.dial(other.port), await other.caller()
    named = [end._writer.get_extra_info("ssl_object").selected_alpn_protocol() for end in ends]
    assert named == ["p2p-sequence/3"] * 2


@pytest.mark.parametrize("offer", EARLIER_OFFERS)
async def test_an_older_caller_is_told_to_upgrade_and_is_let_in_once_it_has(real_company, offer):
    old, host, outdated = real_company.puppet(), real_company.puppet(), []
    host.outdated = outdated.append
    outdate(old, offer)
    sock = await past_the_preface(real_company, old, host)
    await asyncio.get_running_loop().sock_sendall(sock, hello_of(old, host))
    assert (await drain(sock), outdated) == (b"", [old.key.public])

    bystander = real_company.puppet()
    await bystander.dial(host.port)
    assert (await host.caller()).key == bystander.key.public

    again = await real_company.connect(host.port, handshake.preface(old.credentials.certificate))
    assert await drain(again) == handshake.preface(host.credentials.certificate, 3)

    del old.credentials.context
    await old.dial(host.port)
    assert ((await host.caller()).key, outdated) == (old.key.public, [old.key.public])


@pytest.mark.parametrize("offer", EARLIER_OFFERS)
async def test_a_host_hears_of_an_older_caller_and_gives_it_no_seat(real_company, offer):
    host, old = await real_company.host(3), real_company.puppet()
    outdate(old, offer)
    assert not await is_seated(old, host)
    assert await host.hears(TurnedAway) == TurnedAway(None, "version")
    assert host.names == ["ada", None, None]


@pytest.mark.parametrize("offer", EARLIER_OFFERS)
async def test_a_guest_learns_that_an_older_host_must_upgrade(real_company, offer):
    old = real_company.puppet()
    outdate(old, offer)
    cause, advice = explain(await real_company.join(old).failure())
    assert "has an older p2p-sequence" in cause
    assert advice == "They should upgrade p2p-sequence."


async def trickling_to(real_company, port):
    """A port that leads to that one, and passes on a caller's bytes one at a time."""

    async def carry(reader, writer, size):
        with suppress(*BROKEN), closing(writer):
            while data := await reader.read(size):
                writer.write(data)
                await asyncio.sleep(0)

    async def serve(reader, writer):
        far_reader, far_writer = await asyncio.open_connection(HERE, port)
        await asyncio.gather(carry(reader, far_writer, 1), carry(far_reader, writer, 4096))

    server = await asyncio.start_server(serve, HERE, 0)
    real_company.resources.callback(server.close)
    return server.sockets[0].getsockname()[1]


async def test_a_hello_that_comes_a_byte_at_a_time_makes_a_link(real_company):
    one, other = real_company.puppet(), real_company.puppet()
    await one.dial(await trickling_to(real_company, other.port), Ping())
    assert await (await other.caller()).receive(Ping) == Ping()


async def test_a_hello_is_not_judged_before_all_of_it_has_come(company):
    old, host = company.puppet(), company.puppet()
    outdate(old, [])
    hello = hello_of(old, host)
    assert ALPN.encode() not in hello
    peeks = [hello[:size] for size in range(1, len(hello) + 1)]
    assert await handshake.is_outdated(SimpleNamespace(recv=lambda *_: peeks.pop(0)))
    assert peeks == []


async def test_the_dates_of_a_certificate_do_not_matter(real_company):
    host, puppet = await real_company.host(3), real_company.puppet()
    key = Ed25519PrivateKey.from_private_bytes(puppet.key.seed)
    puppet.credentials._x509 = expired = certify("old", key, "old", key, until=1971)
    puppet.credentials.certificate = expired.public_bytes(DER)
    assert await is_seated(puppet, host)


async def test_without_memory_files_the_key_is_loaded_from_one_that_is_locked_and_brief(
    real_company, monkeypatch, tmp_path
):
    folder, load, seen = tmp_path / "temporary", ssl.SSLContext.load_cert_chain, []
    folder.mkdir()

    def watched(context, path, password):
        seen.append(path.read_bytes())
        load(context, path, password=password)

    monkeypatch.delattr(os, "memfd_create", raising=False)
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setattr(ssl.SSLContext, "load_cert_chain", watched)
    assert await is_seated(real_company.puppet(), await real_company.host(3))
    assert [b"BEGIN ENCRYPTED PRIVATE KEY" in data for data in seen] == [True, True]
    assert list(folder.iterdir()) == []


async def test_a_link_is_tls_13_between_the_two_identity_keys(real_company):
    one, other = real_company.puppet(), real_company.puppet()
    near = await one.dial(other.port, Ping())
    far = await other.caller()
    assert (near.key, far.key) == (other.key.public, one.key.public)
    assert near._writer.get_extra_info("ssl_object").version() == "TLSv1.3"
    assert await far.receive(Ping) == Ping()


async def test_the_wrong_key_at_an_address_is_refused(real_company):
    me, wanted, other = real_company.puppet(), real_company.puppet(), real_company.puppet()
    with pytest.raises(handshake.OtherKey):
        await handshake.dial([(HERE, other.port)], me.credentials, wanted.key.public)
    both = [(HERE, other.port), (HERE, wanted.port)]
    link = await handshake.dial(both, me.credentials, wanted.key.public)
    link.abort()
    assert link.key == wanted.key.public


async def test_showing_another_players_certificate_gets_no_seat(real_company):
    host, thief, victim = await real_company.host(3), real_company.puppet(), real_company.puppet()
    thief.credentials.certificate = victim.credentials.certificate
    assert not await is_seated(thief, host)
    assert await is_seated(victim, host)


async def test_a_host_that_shows_another_players_certificate_is_refused(real_company):
    me, thief, victim = real_company.puppet(), real_company.puppet(), real_company.puppet()
    thief.credentials.certificate = victim.credentials.certificate
    with pytest.raises(ssl.SSLCertVerificationError):
        await handshake.dial([(HERE, thief.port)], me.credentials, victim.key.public)


async def test_a_certificate_signed_by_the_one_shown_is_refused(real_company, tmp_path):
    host, puppet = await real_company.host(3), real_company.puppet()
    shown, used = Ed25519PrivateKey.generate(), Ed25519PrivateKey.generate()
    secret = used.private_bytes(
        PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    chain = tmp_path / "used.pem"
    chain.write_bytes(secret + certify("used", used, "shown", shown).public_bytes(PEM))
    puppet.credentials.certificate = certify("shown", shown, "shown", shown).public_bytes(DER)
    tweak_contexts(puppet, lambda context: context.load_cert_chain(chain))
    assert not await is_seated(puppet, host)


async def test_a_caller_with_no_certificate_in_tls_is_refused(real_company):
    host, puppet = await real_company.host(3), real_company.puppet()

    def anonymous(theirs, *, server):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname = False
        context.load_verify_locations(cadata=theirs)
        return context

    puppet.credentials.context = anonymous
    assert not await is_seated(puppet, host)


async def test_tls_12_is_refused(real_company):
    host, puppet = await real_company.host(3), real_company.puppet()

    def downgrade(context):
        context.minimum_version = context.maximum_version = ssl.TLSVersion.TLSv1_2

    tweak_contexts(puppet, downgrade)
    assert not await is_seated(puppet, host)


def test_only_a_certificate_for_an_ed25519_key_names_a_player():
    key = ec.generate_private_key(ec.SECP256R1())
    for bad in (b"", b"junk", certify("a", key, "a", key).public_bytes(DER)):
        with pytest.raises(Malformed):
            key_in(bad)


def test_no_damaged_certificate_raises_anything_else_or_prints_a_warning():
    key = Ed25519PrivateKey.generate()
    good, refused = certify("a", key, "a", key).public_bytes(DER), 0
    assert key_in(good) == key.public_key().public_bytes_raw()
    with warnings.catch_warnings(record=True) as printed:
        warnings.simplefilter("always")
        for at in range(len(good)):
            for byte in (0, 0x80, good[at] ^ 1):
                try:
                    key_in(good[:at] + bytes([byte]) + good[at + 1 :])
                except Malformed:
                    refused += 1
    assert refused
    assert [str(warning.message) for warning in printed] == []


@pytest.mark.parametrize(
    "opening",
    [
        b"p2p-SEQ\n" + handshake.preface(b"")[-4:],
        handshake.preface(bytes(handshake.CERTIFICATE_SIZE + 1))[:12],
    ],
    ids=["another magic", "a huge certificate"],
)
async def test_a_bad_preface_is_hung_up_on(real_company, opening):
    host = await real_company.host()
    assert await drain(await real_company.connect(host.port, opening)) == b""


async def test_another_version_is_told_mine_and_nothing_more(real_company):
    puppet = real_company.puppet()
    answer = await drain(await real_company.connect(puppet.port, LATER))
    assert answer == handshake.preface(puppet.credentials.certificate)


async def test_a_host_of_another_version_is_named_as_such(real_company):
    assert re.search(
        "a newer p2p-sequence.*You should upgrade", await knock_fails(real_company, LATER)
    )


async def test_a_knock_tells_the_table_and_believes_no_impossible_count(real_company):
    puppet = real_company.puppet()
    puppet.answer = replace(puppet.answer, taken=99, locked=True)
    listing = await knock(HERE, puppet.port)
    assert (listing.name, listing.key, listing.locked) == ("mal", puppet.key.public, True)
    assert listing.taken == listing.settings.players == 2


@pytest.mark.parametrize("what", ["web server", "huge frame", "other message", "five players"])
async def test_what_is_not_a_table_is_named_as_such(real_company, what):
    puppet = real_company.puppet()
    preface, offer = handshake.preface(puppet.credentials.certificate), puppet.answer
    data = {
        "web server": b"HTTP/1.1 400 Bad Request\r\n\r\n",
        "huge frame": preface + (FRAME_SIZE + 1).to_bytes(4),
        "other message": preface + frame(Ping()),
        "five players": preface + frame(replace(offer, terms=replace(offer.terms, players=5))),
    }[what]
    assert "is not a p2p-sequence table" in await knock_fails(real_company, data)


async def test_a_caller_that_never_says_what_it_wants_is_sent_away(real_company, monkeypatch):
    host = await real_company.host()
    monkeypatch.setattr(handshake, "HANDSHAKE_TIME", 0.05)
    assert await drain(await real_company.connect(host.port)) == b""


async def test_a_listener_that_never_answers_is_given_up_on(real_company, monkeypatch):
    monkeypatch.setattr(handshake, "HANDSHAKE_TIME", 0.05)
    monkeypatch.setattr(handshake, "CONNECT_TIME", 0.05)
    for said in (b"", handshake.preface(real_company.puppet().credentials.certificate)):
        assert "No table answered" in await knock_fails(real_company, said)


async def test_a_link_opened_with_the_wrong_message_is_closed(company, monkeypatch):
    monkeypatch.setattr(handshake, "HANDSHAKE_TIME", 1)
    host = await company.host()
    assert await last_words(await company.puppet().dial(host.port, Ping())) == []


async def test_a_listener_that_stalls_in_tls_is_given_up_on(real_company, monkeypatch):
    me, other = real_company.puppet(), real_company.puppet()
    port = await answering(real_company, handshake.preface(other.credentials.certificate))
    monkeypatch.setattr(handshake, "HANDSHAKE_TIME", 0.2)
    dialling = asyncio.create_task(handshake.dial([(HERE, port)], me.credentials, None))
    await until(dialling.done)
    assert isinstance(dialling.exception(), TimeoutError)


async def test_one_who_replays_a_certificate_does_not_hide_its_owner(real_company):
    caller, owner, replayed = real_company.puppet(), real_company.puppet(), asyncio.Event()

    async def replay(reader, writer):
        await reader.read(4096)
        writer.write(handshake.preface(owner.credentials.certificate))
        await reader.read(4096)
        writer.close()
        replayed.set()

    async def answer_late(sock, who, greet=owner.listener._greet):
        await replayed.wait()
        return await greet(sock, who)

    owner.listener._greet = answer_late
    async with await asyncio.start_server(replay, HERE, 0) as impostor:
        addresses = [impostor.sockets[0].getsockname(), (HERE, owner.port)]
        link = await handshake.dial(addresses, caller.credentials, owner.key.public)
        link.abort()
    assert link.key == owner.key.public
