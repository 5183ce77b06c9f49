"""TLS 1.3 contexts that prove my identity key and trust exactly one other."""

import datetime
import ssl
import warnings
from pathlib import Path

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.storage.files import write_whole, writing
from p2p_sequence.wire.codec import Malformed


class Credentials:
    def __init__(self, key: SigningKey, data_dir: Path) -> None:
        private = Ed25519PrivateKey.from_private_bytes(key.seed)
        name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, key.public.hex())])
        certificate = (
            x509.CertificateBuilder(name, name, private.public_key(), serial_number=1)
            # Clocks on a LAN can be wrong by any amount.
            .not_valid_before(datetime.datetime(1970, 1, 1))
            .not_valid_after(datetime.datetime(9999, 12, 31))
            .sign(private, None)
        )
        pem = serialization.Encoding.PEM
        secret = private.private_bytes(
            pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        self.public = key.public
        self.certificate = certificate.public_bytes(serialization.Encoding.DER)
        # The ssl module reads keys only from files. This one is made afresh at every start.
        self._path = data_dir / "keys" / f"{key.public.hex()[:32]}.pem"
        with writing("key", self._path):
            write_whole(self._path, secret + certificate.public_bytes(pem), durable=False)

    def context(self, theirs: bytes, *, server: bool) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER if server else ssl.PROTOCOL_TLS_CLIENT)
        context.minimum_version = ssl.TLSVersion.TLSv1_3
        context.check_hostname = False
        context.verify_mode = ssl.CERT_REQUIRED
        if server:
            context.num_tickets = 0
        context.load_cert_chain(self._path)
        context.load_verify_locations(cadata=theirs)
        return context


def key_in(certificate: bytes) -> bytes:
    try:
        # A stranger's odd certificate must not get a warning printed over the game.
        with warnings.catch_warnings(action="error"):
            key = x509.load_der_x509_certificate(certificate).public_key()
    except (ValueError, Warning, x509.InvalidVersion, UnsupportedAlgorithm):
        raise Malformed("it is not a certificate") from None
    if not isinstance(key, Ed25519PublicKey):
        raise Malformed("its certificate is not for an Ed25519 key")
    return key.public_bytes_raw()
