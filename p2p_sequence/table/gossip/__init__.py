"""How signed statements reach every computer, over any links that join them all.

The `intake` checks what arrives and files it in the `inbox` until the chain can use it. The
`courier` decides what to send, relay and ask for, from each neighbour's `presence`. A cheat can
send again whatever it has heard, so room and allowance are charged to the link that brings a
statement, and a flood on one link cannot crowd out another. Start with `intake.py`.
"""
