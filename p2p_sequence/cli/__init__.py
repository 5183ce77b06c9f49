"""The command line.

`main` is the entry point. `arguments` knows the flags and prints `--help`.
`commands` turns what was typed into one typed command, and `dispatch` runs it: `play` opens
an evening and gives it a front end, `saved` lists and checks games, and `bot` and `arena` need no
table. Every error ends in `exits`, which prints its cause and advice and picks the exit status.
"""
