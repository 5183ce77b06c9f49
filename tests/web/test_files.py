import datetime
import os
import re

import pytest
from cryptography import x509

from p2p_sequence.presenter.serving import CannotKeepCertificate
from p2p_sequence.presenter.wording.explain import explain
from p2p_sequence.presenter.wording.page import PAGE_WORDS
from p2p_sequence.web import certificate
from p2p_sequence.web.files import Files

FILES = {**Files().others, "/": Files().get("/")}
SCRIPTS = "".join(file.plain.decode() for path, file in FILES.items() if path.endswith(".js"))


def test_all_that_a_first_load_could_fetch_is_under_100_kilobytes():
    headers = 600
    sizes = [len(file.compressed) + headers for file in FILES.values()]
    assert sum(sizes) < 100_000


def test_the_page_has_every_word_that_it_asks_for_and_uses_every_one():
    assert set(re.findall(r'words\(\s*"(\w+)"', SCRIPTS)) <= set(PAGE_WORDS)
    unused = [key for key in PAGE_WORDS if f'"{key}"' not in SCRIPTS]
    assert [key for key in unused if not key.startswith(("rank_", "suit_"))] == []


def test_the_certificate_is_p256_private_and_kept(tmp_path):
    path = tmp_path / "keys" / "web.pem"
    certificate.tls_context(path)
    first = path.read_bytes()
    assert x509.load_pem_x509_certificate(first).public_key().curve.name == "secp256r1"
    assert os.name != "posix" or path.stat().st_mode & 0o077 == 0
    certificate.tls_context(path)
    assert path.read_bytes() == first


@pytest.mark.parametrize("fault", ["junk", "no key", "expired"])
def test_a_certificate_that_cannot_serve_is_made_again(tmp_path, fault):
    path = tmp_path / "web.pem"
    now = datetime.datetime.now(datetime.UTC)
    good = certificate._self_signed(now - datetime.timedelta(days=1))
    bad = {
        "junk": b"\xff junk",
        "no key": good[good.index(b"-----BEGIN CERTIFICATE") :],
        "expired": certificate._self_signed(now - datetime.timedelta(days=900)),
    }[fault]
    path.write_bytes(bad)
    certificate.tls_context(path)
    assert path.read_bytes() != bad
    assert x509.load_pem_x509_certificate(path.read_bytes()).not_valid_after_utc > now


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "keys").write_text("a file in the way")
    with pytest.raises(CannotKeepCertificate) as caught:
        certificate.tls_context(tmp_path / "keys" / "web.pem")
    assert str(tmp_path / "keys") in explain(caught.value).cause
