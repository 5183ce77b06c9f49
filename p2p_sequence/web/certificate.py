"""The certificate for `--https`. It is kept, so that a browser warns about it only once."""

import datetime
import os
import secrets
import ssl
import tempfile
from contextlib import suppress
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID

from p2p_sequence.filesystem import make_folder
from p2p_sequence.presenter.serving import CannotKeepCertificate

# Apple's systems refuse a certificate that lasts longer than 825 days.
LIFETIME = datetime.timedelta(days=800)
MARGIN = datetime.timedelta(days=2)
"""For a phone whose clock is wrong, and for an evening that begins on the last day."""


def tls_context(path: Path) -> ssl.SSLContext:
    """Makes the certificate afresh if it is missing, damaged or out of date."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    now = datetime.datetime.now(datetime.UTC)
    with suppress(OSError, ValueError, x509.InvalidVersion):
        kept = x509.load_pem_x509_certificate(path.read_bytes())
        if kept.not_valid_before_utc < now < kept.not_valid_after_utc - MARGIN:
            context.load_cert_chain(path)
            return context
    try:
        _write_privately(path, _self_signed(now - MARGIN))
        context.load_cert_chain(path)
    except OSError as error:
        raise CannotKeepCertificate(path.parent, error.strerror or str(error)) from error
    return context


def _self_signed(start: datetime.datetime) -> bytes:
    # Browsers do not accept Ed25519, so the player's own key cannot serve here.
    key = ec.generate_private_key(ec.SECP256R1())
    title = f"p2p-sequence {secrets.token_hex(4)}"
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, title)])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + LIFETIME)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return secret + certificate.public_bytes(pem)


def _write_privately(path: Path, content: bytes) -> None:
    make_folder(path.parent)
    descriptor, draft = tempfile.mkstemp(dir=path.parent)
    with open(descriptor, "wb") as file:
        file.write(content)
    os.replace(draft, path)
