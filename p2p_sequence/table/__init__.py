"""One peer as a state machine: the log, the deal, the referee and the audit."""
