"""Choosing, writing, checking, switching and pruning releases."""
