"""Arguments, and errors turned into advice."""
