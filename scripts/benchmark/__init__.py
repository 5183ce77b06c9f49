"""Times real processes on loopback against two baselines from the same run. Linux only."""
