"""Scoring people with a release: their columns, in batches, as frames or one at a time."""
