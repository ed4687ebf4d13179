"""Turning names into vectors: two engines behind one interface, and a cache."""
