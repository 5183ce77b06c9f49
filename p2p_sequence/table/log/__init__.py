"""The log of a game, and the referee that judges each entry."""
