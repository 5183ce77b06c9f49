"""The log of a game, and the one referee that judges it.

A `charter` names the writers. In each step the `state` says which of them are due, each signs one
entry, and the `referee` checks it by the rule for that phase: `dealing`, `playing` or `leaving`.
A `chain` holds the steps that have passed, and `author` writes this computer's entries from its
secrets. A live game, a resumed one and an `audit` of a record all go through the same chain. Start
with `referee.py`.
"""
