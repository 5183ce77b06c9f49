"""Matches between two bots."""
