"""The time before a game: who sits where."""
