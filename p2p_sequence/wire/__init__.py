"""Message types and their one encoding."""
