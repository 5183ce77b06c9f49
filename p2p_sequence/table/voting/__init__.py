"""Going on without a computer, which takes a Drop signed by all who stay.

`patience` and `holdup` work out whom I am willing to go on without, and a slow mover first gets a
`warning`. Those who stay but keep a vote from carrying are `holdouts` or `spoilers`, and become
late themselves. The `vote` is the agreement on one Drop, and the `voter` connects it to the chain.
`rivals` deals with the opposite case, a Drop that leaves me out. Start with `vote.py`.
"""
