"""TLS 1.3 contexts that prove my identity key and trust exactly one other.

`cryptography.x509` is slow to import, and is left until it is used. A solo game never needs it.
"""

import datetime
import os
import secrets
import ssl
import sys
import tempfile
import warnings
from contextlib import suppress
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from p2p_sequence.crypto.signing import SigningKey
from p2p_sequence.wire.codec import Malformed
from p2p_sequence.wire.fields import LINK_VERSION

ALPN = f"p2p-sequence/{LINK_VERSION}"
"""Both ends must name this inside TLS."""

_NO_CHECK_TIME = 0x200000
"""OpenSSL's X509_V_FLAG_NO_CHECK_TIME. A certificate only carries a key, and clocks differ."""


class Credentials:
    def __init__(self, key: SigningKey) -> None:
        from cryptography import x509
        from cryptography.hazmat.primitives import serialization

        private = Ed25519PrivateKey.from_private_bytes(key.seed)
        name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, key.public.hex())])
        certificate = (
            x509.CertificateBuilder(name, name, private.public_key(), serial_number=1)
            .not_valid_before(datetime.datetime(1970, 1, 1))
            .not_valid_after(datetime.datetime(9999, 12, 31))
            .sign(private, None)
        )
        self.public = key.public
        self.certificate = certificate.public_bytes(serialization.Encoding.DER)
        self._private = private
        self._x509 = certificate

    def context(self, theirs: bytes, *, server: bool) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER if server else ssl.PROTOCOL_TLS_CLIENT)
        context.minimum_version = ssl.TLSVersion.TLSv1_3
        context.check_hostname = False
        context.verify_mode = ssl.CERT_REQUIRED
        context.verify_flags |= _NO_CHECK_TIME
        if server:
            context.num_tickets = 0
        context.set_alpn_protocols([ALPN])
        self._load_into(context)
        context.load_verify_locations(cadata=theirs)
        return context

    def _load_into(self, context: ssl.SSLContext) -> None:
        """The ssl module reads keys only from files, so one is made for each link.

        A file that lasted could be deleted in mid-game, and no link could then be made again.
        """
        if sys.platform == "linux":
            with suppress(OSError, AttributeError), open(os.memfd_create("key"), "wb", 0) as file:
                file.write(self._pem(None))
                context.load_cert_chain(f"/proc/self/fd/{file.fileno()}")
                return
        # This one may reach a disk, so it is of no use without a password that never does.
        password = secrets.token_hex().encode()
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            path = Path(folder, "key.pem")
            path.write_bytes(self._pem(password))
            context.load_cert_chain(path, password=password)

    def _pem(self, password: bytes | None) -> bytes:
        from cryptography.hazmat.primitives import serialization

        locked = password and serialization.BestAvailableEncryption(password)
        encryption = locked or serialization.NoEncryption()
        pem, form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
        return self._private.private_bytes(pem, form, encryption) + self._x509.public_bytes(pem)


def key_in(certificate: bytes) -> bytes:
    from cryptography import x509

    try:
        # A stranger's odd certificate must not get a warning printed over the game.
        with warnings.catch_warnings(action="error"):
            key = x509.load_der_x509_certificate(certificate).public_key()
    except (ValueError, Warning, x509.InvalidVersion, UnsupportedAlgorithm):
        raise Malformed("it is not a certificate") from None
    if not isinstance(key, Ed25519PublicKey):
        raise Malformed("its certificate is not for an Ed25519 key")
    return key.public_bytes_raw()
