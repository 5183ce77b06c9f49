"""The page's cryptography, run by Node: on the RFCs' vectors, and against other implementations.

Both ends of the handshake are tried against the `noiseprotocol` package.
"""

import hashlib
import hmac
import json
import shutil
import subprocess
from importlib import resources
from pathlib import Path
from random import Random

import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.poly1305 import Poly1305
from noise.connection import NoiseConnection

from p2p_sequence.web import noise

unhex = bytes.fromhex
P = 2**255 - 19
NINE = (9).to_bytes(32, "little")
SMALL_ORDER = [number.to_bytes(32, "little") for number in (0, 1, P - 1, P, P + 1)]
LENGTHS = [*range(131), 1024, 7168, noise.LONGEST_PLAINTEXT]
SUNSCREEN = (
    b"Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the future, "
    b"sunscreen would be it."
)


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """Calls a function of the page's by name. What it refuses gives None."""
    if not shutil.which("node"):
        pytest.skip("needs Node")
    # Node takes a file for a module only beneath a package.json that says so.
    folder = tmp_path_factory.mktemp("crypto")
    shutil.copytree(resources.files("p2p_sequence.web") / "static/js/crypto", folder / "page")
    bridge = shutil.copy(Path(__file__).parent / "js" / "bridge.js", folder)
    (folder / "package.json").write_text('{"type": "module"}')
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["node", bridge, folder / "page"], **pipes) as node:

        def call(name, *values):
            print(name, json.dumps(values, default=bytes.hex), file=node.stdin, flush=True)
            result = json.loads(node.stdout.readline())
            if isinstance(result, list):
                result = "".join(result)
            return None if result is None else unhex(result)

        yield call


@pytest.fixture
def random():
    return Random(0).randbytes


def with_a_bit_flipped(message):
    for at, byte in enumerate(message):
        yield message[:at] + bytes([byte ^ 1 << at % 8]) + message[at + 1 :]


def independent(role, prologue=b"prologue"):
    party = NoiseConnection.from_name(b"Noise_NN_25519_ChaChaPoly_SHA256")
    party.set_as_initiator() if role == "initiator" else party.set_as_responder()
    party.set_prologue(prologue)
    party.start_handshake()
    return party


def test_sha256_on_the_vectors_of_rfc_6234(page):
    two_blocks = b"abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq"
    assert [page("sha256", each).hex() for each in (b"abc", two_blocks, b"a" * 10**6)] == [
        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
        "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1",
        "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0",
    ]


def test_hmac_on_cases_1_2_and_6_of_rfc_4231(page):
    cases = [
        (b"\x0b" * 20, b"Hi There"),
        (b"Jefe", b"what do ya want for nothing?"),
        (b"\xaa" * 131, b"Test Using Larger Than Block-Size Key - Hash Key First"),
    ]
    assert [page("hmac", *case).hex() for case in cases] == [
        "b0344c61d8db38535ca8afceaf0bf12b881dc200c9833da726e9376c2e32cff7",
        "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843",
        "60e431591ee0b67f0d8a26aacbf5b77f8e0bc6213728c5140546040f0ee37f54",
    ]


def test_hkdf_on_case_3_of_rfc_5869(page):
    assert page("hkdf", b"", b"\x0b" * 22)[:42] == unhex(
        "8da4e775a563c18f715f802a063c5a31b8a11f5c5ee1879ec3454e5f3c738d2d9d201395faa4b61a96c8"
    )


def test_the_hashes_agree_with_openssl_at_every_length_around_a_block(page, random):
    for length in LENGTHS:
        key, text = random(length % 131), random(length)
        assert page("sha256", text) == hashlib.sha256(text).digest()
        assert page("hmac", key, text) == hmac.digest(key, text, "sha256")
        assert page("hkdf", key, text) == HKDF(SHA256(), 64, key, b"").derive(text)


def test_chacha20_on_section_2_4_2_of_rfc_8439(page):
    nonce = unhex("000000000000004a00000000")
    assert page("chacha20", bytes(range(32)), 1, nonce, SUNSCREEN) == unhex(
        "6e2e359a2568f98041ba0728dd0d6981e97e7aec1d4360c20a27afccfd9fae0b"
        "f91b65c5524733ab8f593dabcd62b3571639d624e65152ab8f530c359f0861d8"
        "07ca0dbf500d6a6156a38e088a22b65e52bc514d16ccf806818ce91ab7793736"
        "5af90bbf74a35be6b40b8eedf2785e42874d"
    )


def test_poly1305_on_section_2_5_2_of_rfc_8439(page):
    key = unhex("85d6be7857556d337f4452fe42d506a80103808afb0db2fd4abff6af4149f51b")
    tag = page("poly1305", key, b"Cryptographic Forum Research Group")
    assert tag.hex() == "a8061dc1305136c6c22b8baf0c0127a9"


def test_the_cipher_on_section_2_8_2_of_rfc_8439(page):
    key, nonce = bytes(range(0x80, 0xA0)), unhex("070000004041424344454647")
    associated = unhex("50515253c0c1c2c3c4c5c6c7")
    sealed = unhex(
        "d31a8d34648e60db7b86afbc53ef7ec2a4aded51296e08fea9e2b5a736ee62d6"
        "3dbea45e8ca9671282fafb69da92728b1a71de0a9e060b2905d6a5b67ecd3b36"
        "92ddbd7f2d778b8c9803aee328091b58fab324e4fad675945585808b4831d7bc"
        "3ff4def08e4b7a9de576d26586cec64b6116"
        "1ae10b594f09e26a7e902ecbd0600691"
    )
    assert page("seal", key, nonce, associated, SUNSCREEN) == sealed
    assert page("unseal", key, nonce, associated, sealed) == SUNSCREEN


def test_poly1305_agrees_with_openssl_where_sums_overflow(page, random):
    ones = b"\xff" * 16
    for r in (bytes(16), b"\1" + bytes(15), b"\2" + bytes(15), ones, random(16)):
        for key in (r + bytes(16), r + ones):
            for text in (b"", ones, ones * 3, ones + b"\xfb" + b"\xfe" * 15, b"\xff" * 47):
                assert page("poly1305", key, text) == Poly1305.generate_tag(key, text)


def test_the_cipher_agrees_with_openssl_at_every_length_around_a_block(page, random):
    for length in LENGTHS:
        key, nonce, associated, text = random(32), random(12), random(length % 35), random(length)
        sealed = ChaCha20Poly1305(key).encrypt(nonce, text, associated)
        assert page("seal", key, nonce, associated, text) == sealed
        assert page("unseal", key, nonce, associated, sealed) == text


def test_nothing_opens_once_any_byte_is_changed_or_cut_off(page, random):
    given = [random(32), random(12), random(5)]
    given.append(page("seal", *given, random(20)))
    for place, right in enumerate(given):
        for wrong in with_a_bit_flipped(right):
            assert page("unseal", *given[:place], wrong, *given[place + 1 :]) is None
    for length in range(len(given[3])):
        assert page("unseal", *given[:3], given[3][:length]) is None


def test_x25519_on_section_5_2_of_rfc_7748(page):
    for scalar, point, product in [
        (
            "a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4",
            "e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c",
            "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552",
        ),
        (
            "4b66e9d4d1b4673c5ad22691957d6af5c11b6421e0ea01d42ca4169e7918ba0d",
            "e5210f12786811d3f4b7959d0538ae2c31dbe7106fc03c3efc4cd549c715a493",
            "95cbde9476e8907d7aade45cb4b873f88b595a68799fa152e6f8f7647aac7957",
        ),
    ]:
        assert page("x25519", unhex(scalar), unhex(point)).hex() == product


@pytest.mark.parametrize(
    ("rounds", "result"),
    [
        (1, "422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079"),
        pytest.param(
            1000,
            "684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_x25519_fed_its_own_results_as_in_rfc_7748(page, rounds, result):
    scalar = point = NINE
    for _ in range(rounds):
        scalar, point = page("x25519", scalar, point), scalar
    assert scalar.hex() == result


def test_x25519_agrees_with_openssl_also_on_points_that_are_not_reduced(page, random):
    odd = [number.to_bytes(32, "little") for number in (2, P - 2, P + 2, 2**255 + 9, 2**256 - 1)]
    for point in [*odd, *(random(32) for _ in range(20))]:
        for scalar in (random(32), bytes(32), b"\xff" * 32):
            secret = X25519PrivateKey.from_private_bytes(scalar)
            expected = secret.exchange(X25519PublicKey.from_public_bytes(point))
            assert page("x25519", scalar, point) == expected


def test_the_page_talks_to_an_independent_noise(page, random):
    laptop = independent("responder")
    assert laptop.read_message(page("greet", b"prologue")) == b""
    assert page("finish", bytes(laptop.write_message(b"payload"))) == b"payload"
    # Past 256 messages, the count needs a second byte.
    for text in map(random, range(300)):
        assert laptop.decrypt(page("send", text)) == text
        assert page("receive", laptop.encrypt(text)) == text


def test_the_laptop_talks_to_an_independent_noise(random):
    phone = independent("initiator")
    laptop = noise.respond(b"prologue", bytes(phone.write_message()), b"payload")
    assert phone.read_message(laptop.reply) == b"payload"
    for text in map(random, range(300)):
        assert laptop.receiving.unseal(phone.encrypt(text)) == text
        assert phone.decrypt(laptop.sending.seal(text)) == text


def test_the_page_refuses_a_reply_that_is_altered_cut_short_or_meant_for_another(page):
    earlier = noise.respond(b"", page("greet", b""), b"").reply
    greeting = page("greet", b"")
    reply = noise.respond(b"", greeting, b"payload").reply
    other_version = noise.respond(b"other", greeting, b"").reply
    for wrong in [earlier, other_version, b"", reply[:31], reply[:-1], *with_a_bit_flipped(reply)]:
        assert page("finish", wrong) is None
    assert page("finish", reply) == b"payload"


def test_the_page_opens_a_message_once_in_its_turn_and_never_its_own(page):
    laptop = noise.respond(b"", page("greet", b""), b"")
    page("finish", laptop.reply)
    first, second = laptop.sending.seal(b"first"), laptop.sending.seal(b"second")
    heard = [
        page("receive", each) for each in (page("send", b"mine"), second, first, first, second)
    ]
    assert heard == [None, None, b"first", None, b"second"]


@pytest.mark.parametrize("point", SMALL_ORDER, ids=range(len(SMALL_ORDER)))
def test_neither_end_accepts_a_key_that_makes_the_secret_zero(page, point):
    with pytest.raises(noise.NotGenuine):
        noise.respond(b"", point, b"")
    transcript = noise.NAME
    for part in (b"", page("greet", b""), b"", point):
        transcript = hashlib.sha256(transcript + part).digest()
    key = HKDF(SHA256(), 64, noise.NAME, b"").derive(bytes(32))[32:]
    assert page("finish", point + noise.Cipher(key).seal(b"payload", transcript)) is None
