"""How signed statements reach every computer, over any links that join them all.

The `intake` checks what arrives and files it in the `inbox` until the chain can use it. The
`courier` decides what to send, relay and ask for, from each neighbour's `presence`. Each author has
a rate limit and slots of its own, so a flood from one cannot crowd out another. Start with
`intake.py`.
"""
