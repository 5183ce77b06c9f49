"""How signed statements reach every peer."""
