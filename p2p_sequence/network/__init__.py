"""Links between computers, and the ways of finding one."""
