"""The front ends: full screen, plain lines and JSON."""
