"""Keeping a table scored in a team's own database."""
