"""The full-screen console. Pages paint on a canvas; the shell shows one and hands it the keys."""
