"""The cryptography of dealing without a dealer, on top of libsecp256k1 and Ed25519.

Cards are points of the `group`, hidden by `elgamal` under a key that every computer has a share
of. `shuffle`, `dleq` and `knowledge` prove that a shuffle, a decryption share and a key are what
they are said to be. Every random choice comes from a `hashing.Stream` that the caller supplies.
Start with `elgamal.py`.
"""
