"""Every sentence that a player reads. Each is written whole, and `language` translates it.

`labels` names the actions, `refusals` says why one is not allowed, `status` has the headlines and
`telling` the news. The other modules go by subject, and build on `phrases`. `explain` turns a typed
cause from a lower layer into its sentences, which are in `causes/`.
"""
