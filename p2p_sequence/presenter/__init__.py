"""What every front end shows, and what it may do."""
