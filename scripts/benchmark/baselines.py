"""The unit, and the floor: what the library alone would take for the protocol's multiplications."""

import asyncio
import time
from collections import Counter
from contextlib import contextmanager
from statistics import harmonic_mean

from btclib_secp256k1 import ecdh, keys
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from p2p_sequence.crypto.hashing import Stream
from p2p_sequence.wire import bodies
from p2p_sequence.wire.codec import decode

CARDS = 104


class Baselines:
    """Each measurement has its own, since a shared machine's speed drifts by the second."""

    def __init__(self):
        self._samples = {}

    def sample(self, count=200):
        stream = Stream(b"benchmark")
        scalars = [stream.block() for _ in range(count)]
        point = keys.pubkey_from_prvkey(7, False)
        mine, theirs = X25519PrivateKey.generate(), X25519PrivateKey.generate().public_key()
        signer = Ed25519PrivateKey.generate()
        public, signature = signer.public_key(), signer.sign(b"entry")
        operations = {
            "unit": lambda _: mine.exchange(theirs),
            "base": lambda k: keys.pubkey_from_prvkey(k, False),
            "secret": lambda k: ecdh.shared_point(point, k, False),
            "public": lambda k: keys.pubkey_tweak_mul(point, k, False),
            "signature": lambda _: public.verify(signature, b"entry"),
        }
        for name, operation in operations.items():
            start = time.process_time()
            for scalar in scalars:
                operation(scalar)
            self._samples.setdefault(name, []).append((time.process_time() - start) / len(scalars))

    @contextmanager
    def sampling(self):
        """Beside work whose processor time is measured, and whose wall time is not."""

        async def keep_on():
            while True:
                self.sample(40)
                await asyncio.sleep(0.15)

        task = asyncio.create_task(keep_on())
        try:
            yield self
        finally:
            task.cancel()

    def __getitem__(self, name):
        """The machine flips between two speeds, and work is a sum over both. A median is not."""
        return harmonic_mean(self._samples[name])

    def floor(self, counts):
        return sum(self[name] * count for name, count in counts.items())


def _times(count, work):
    return Counter({name: count * each for name, each in work.items()})


def _check_shuffle(cards):
    return Counter(public=8 * cards + 4, base=cards + 4)


def _check_shares(count):
    return Counter(public=2 * (count - 1) + 3, base=1)


def deal_work(settings):
    """One peer's multiplications, from the charter to its first hand."""
    others, hand = settings.players - 1, settings.hand_size
    shares = others * hand
    shuffle_and_prove = Counter(base=4 * CARDS + 4, secret=6 * CARDS + 1)
    give_and_open = Counter(base=1, secret=shares + 2 + hand, public=shares - 1)
    key_proof = Counter(base=1, public=1)
    checks = _check_shuffle(CARDS) + _check_shares(shares) + key_proof
    return shuffle_and_prove + give_and_open + _times(others, checks)


def audit_work(record):
    """The multiplications that a record's proofs and signatures call for."""
    work = Counter()
    for item in (item for step in record.steps for item in step.items):
        work["signature"] += 1
        body = decode(item.read().body, *bodies.BODIES)
        if isinstance(body, bodies.Prove):
            work += _check_shuffle(len(body.chain) // 33)
        elif hasattr(body, "shares"):
            work += _check_shares(len(body.shares) // 33)
    return work
