"""Learning a taste in names from a few clicks."""
