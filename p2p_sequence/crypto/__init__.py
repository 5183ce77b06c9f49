"""The group, ElGamal, proofs and signatures."""
