"""The data folder: keys, evenings, journals, records and what is remembered.

Start at `store.Store`, which knows where everything is and lists the saved games. A game being
played holds its `journal.Journal`: the rows from which a peer comes back as the same player, and
the `notes.Notes` that describe the game without replaying it. What lasts from game to game is in
a file of `evenings`. `resolver` turns whatever was typed
after `resume`, `replay` or `verify` into a saved game or a record. Every file is private and
appears whole (`files`), and all that can go wrong is a class in `causes`.
"""
