"""The front end for programs."""
