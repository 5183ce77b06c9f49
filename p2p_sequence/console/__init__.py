"""The front ends for a terminal: the full `screen`, `plain` lines, and `json` for programs.

Each shows what the presenter gives it and sends back actions, and none decides anything. The two
that work in lines share `attachment`, which runs an evening beside their input, `lines`, which
reads that input on every platform, and `folding`, which prints for a person.
"""
