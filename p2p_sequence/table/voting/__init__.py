"""Going on without a computer."""
