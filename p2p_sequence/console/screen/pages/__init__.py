"""One page for each stage of an evening."""
