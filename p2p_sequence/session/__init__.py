"""One computer at one table."""
