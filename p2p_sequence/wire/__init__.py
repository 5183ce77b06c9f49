"""Every message, and the one encoding that each has.

A message is a class whose annotations give its fields' types and limits; `codec` encodes and checks
it from those alone. `signed` has the charter and the statements that computers sign, `bodies` what
an entry can say, and `link` what means something only between two neighbours. `record` and `rows`
are the formats on disk. Start with `codec.py`.
"""
