"""A league table from a heap of records that anyone may have added to.

`files` finds the records, `entries` checks one, and `checking` checks them all on every core.
`standings` decides which copy of a game counts, and adds the results up.
"""
