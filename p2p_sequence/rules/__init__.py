"""The engine: cards, board, moves and scoring. Pure and deterministic."""
