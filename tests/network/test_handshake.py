import asyncio
import datetime
import os
import re
import ssl
import tempfile
import warnings
from contextlib import suppress

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec.structs import replace

from p2p_sequence.errors import Failure
from p2p_sequence.network import handshake
from p2p_sequence.network.credentials import Credentials, key_in
from p2p_sequence.network.finder import knock
from p2p_sequence.network.link import BROKEN, frame
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.wire.codec import Malformed
from p2p_sequence.wire.fields import FRAME_SIZE, PROTOCOL_VERSION
from p2p_sequence.wire.link import Ping, Roster
from tests.session.company import HERE, NEVER, drain, hear, last_words, until

DER, PEM = serialization.Encoding.DER, serialization.Encoding.PEM
LATER = handshake.MAGIC + (PROTOCOL_VERSION + 1).to_bytes(2) + bytes(2)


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
        await hear(await puppet.dial(host.port, puppet.join()), Roster)
    except BROKEN:
        return False
    return True


async def answering(company, data):
    """The port of something that answers every knock with these bytes, and then says no more."""

    async def answer(reader, writer):
        company.resources.callback(writer.close)
        with suppress(*BROKEN):
            await reader.readexactly(len(handshake.preface(b"")))
            writer.write(data)

    server = await asyncio.start_server(answer, HERE, 0)
    company.resources.callback(server.close)
    return server.sockets[0].getsockname()[1]


async def knock_fails(company, data):
    with pytest.raises(Failure) as caught:
        await asyncio.wait_for(knock(HERE, await answering(company, data)), 40)
    return str(explain(caught.value))


@pytest.mark.parametrize(("mine", "theirs"), [(1, 1), (1, 2), (2, 1), (2, 2)])
async def test_a_link_is_version_2_only_if_both_ends_offer_it(company, mine, theirs):
    one, other = company.puppet(mine), company.puppet(theirs)
    near, far = await one.dial(other.port), await other.caller()
    assert near.protocol == far.protocol == min(mine, theirs)


async def test_the_dates_of_a_certificate_do_not_matter(company):
    host, puppet = await company.host(3), company.puppet()
    key = Ed25519PrivateKey.from_private_bytes(puppet.key.seed)
    puppet.credentials._x509 = expired = certify("old", key, "old", key, until=1971)
    puppet.credentials.certificate = expired.public_bytes(DER)
    assert await is_seated(puppet, host)


async def test_without_memory_files_the_key_is_loaded_from_one_that_is_locked_and_brief(
    company, monkeypatch, tmp_path
):
    folder, load, seen = tmp_path / "temporary", ssl.SSLContext.load_cert_chain, []
    folder.mkdir()

    def watched(context, path, password):
        seen.append(path.read_bytes())
        load(context, path, password=password)

    monkeypatch.delattr(os, "memfd_create", raising=False)
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setattr(ssl.SSLContext, "load_cert_chain", watched)
    assert await is_seated(company.puppet(), await company.host(3))
    assert [b"BEGIN ENCRYPTED PRIVATE KEY" in data for data in seen] == [True, True]
    assert list(folder.iterdir()) == []


async def test_a_link_is_tls_13_between_the_two_identity_keys(company):
    one, other = company.puppet(), company.puppet()
    near = await one.dial(other.port, Ping())
    far = await other.caller()
    assert (near.key, far.key) == (other.key.public, one.key.public)
    assert near._writer.get_extra_info("ssl_object").version() == "TLSv1.3"
    assert await far.receive(Ping) == Ping()


async def test_the_wrong_key_at_an_address_is_refused(company):
    me, wanted, other = company.puppet(), company.puppet(), company.puppet()
    with pytest.raises(handshake.OtherKey):
        await handshake.dial([(HERE, other.port)], me.credentials, wanted.key.public)
    both = [(HERE, other.port), (HERE, wanted.port)]
    link = await handshake.dial(both, me.credentials, wanted.key.public)
    link.abort()
    assert link.key == wanted.key.public


async def test_showing_another_players_certificate_gets_no_seat(company):
    host, thief, victim = await company.host(3), company.puppet(), company.puppet()
    thief.credentials.certificate = victim.credentials.certificate
    assert not await is_seated(thief, host)
    assert await is_seated(victim, host)


async def test_a_host_that_shows_another_players_certificate_is_refused(company):
    me, thief, victim = company.puppet(), company.puppet(), company.puppet()
    thief.credentials.certificate = victim.credentials.certificate
    with pytest.raises(ssl.SSLCertVerificationError):
        await handshake.dial([(HERE, thief.port)], me.credentials, victim.key.public)


async def test_a_certificate_signed_by_the_one_shown_is_refused(company, tmp_path):
    host, puppet = await company.host(3), company.puppet()
    shown, used = Ed25519PrivateKey.generate(), Ed25519PrivateKey.generate()
    secret = used.private_bytes(
        PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    chain = tmp_path / "used.pem"
    chain.write_bytes(secret + certify("used", used, "shown", shown).public_bytes(PEM))
    puppet.credentials.certificate = certify("shown", shown, "shown", shown).public_bytes(DER)
    tweak_contexts(puppet, lambda context: context.load_cert_chain(chain))
    assert not await is_seated(puppet, host)


async def test_a_caller_with_no_certificate_in_tls_is_refused(company):
    host, puppet = await company.host(3), company.puppet()

    def anonymous(theirs, *, server):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname = False
        context.load_verify_locations(cadata=theirs)
        return context

    puppet.credentials.context = anonymous
    assert not await is_seated(puppet, host)


async def test_tls_12_is_refused(company):
    host, puppet = await company.host(3), company.puppet()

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
async def test_a_bad_preface_is_hung_up_on(company, opening):
    host = await company.host()
    assert await drain(await company.connect(host.port, opening)) == b""


async def test_another_version_is_told_mine_and_nothing_more(company):
    puppet = company.puppet()
    answer = await drain(await company.connect(puppet.port, LATER))
    assert answer == handshake.preface(puppet.credentials.certificate)


async def test_a_host_of_another_version_is_named_as_such(company):
    assert re.search("version 2.*You should upgrade", await knock_fails(company, LATER))


async def test_a_knock_tells_the_table_and_believes_no_impossible_count(company):
    puppet = company.puppet()
    puppet.answer = replace(puppet.answer, taken=99, locked=True)
    listing = await knock(HERE, puppet.port)
    assert (listing.name, listing.key, listing.locked) == ("mal", puppet.key.public, True)
    assert listing.taken == listing.settings.players == 2


@pytest.mark.parametrize("what", ["web server", "huge frame", "other message", "five players"])
async def test_what_is_not_a_table_is_named_as_such(company, what):
    puppet = company.puppet()
    preface, offer = handshake.preface(puppet.credentials.certificate), puppet.answer
    data = {
        "web server": b"HTTP/1.1 400 Bad Request\r\n\r\n",
        "huge frame": preface + (FRAME_SIZE + 1).to_bytes(4),
        "other message": preface + frame(Ping()),
        "five players": preface + frame(replace(offer, terms=replace(offer.terms, players=5))),
    }[what]
    assert "is not a p2p-sequence table" in await knock_fails(company, data)


async def test_a_caller_that_never_says_what_it_wants_is_sent_away(company, monkeypatch):
    host = await company.host()
    monkeypatch.setattr(handshake, "HANDSHAKE_TIME", 0.05)
    assert await drain(await company.connect(host.port)) == b""


async def test_a_listener_that_never_answers_is_given_up_on(company, monkeypatch):
    monkeypatch.setattr(handshake, "HANDSHAKE_TIME", 0.05)
    monkeypatch.setattr(handshake, "CONNECT_TIME", 0.05)
    for said in (b"", handshake.preface(company.puppet().credentials.certificate)):
        assert "No table answered" in await knock_fails(company, said)


async def test_a_link_opened_with_the_wrong_message_is_closed(company):
    host = await company.host()
    assert await last_words(await company.puppet().dial(host.port, Ping())) == []


async def test_a_listener_that_stalls_in_tls_is_given_up_on(company, monkeypatch):
    me, other = company.puppet(), company.puppet()
    port = await answering(company, handshake.preface(other.credentials.certificate))
    monkeypatch.setattr(handshake, "HANDSHAKE_TIME", 0.2)
    dialling = asyncio.create_task(handshake.dial([(HERE, port)], me.credentials, None))
    await until(dialling.done)
    assert isinstance(dialling.exception(), TimeoutError)


async def test_one_who_replays_a_certificate_does_not_hide_its_owner(company):
    caller, owner, replayed = company.puppet(), company.puppet(), asyncio.Event()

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
