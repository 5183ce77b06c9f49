"""The board game Sequence on a LAN, with no server and nobody to trust.

The public Python API is `__version__` and nothing else. Programs use the command line and its
JSON events; every module below this one is private and may change.
"""

__version__ = "2.0.0"
