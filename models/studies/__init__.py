"""Reproductions of two published gender models, measured beside ours."""
