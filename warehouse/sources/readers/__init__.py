"""Each reader turns one file into rows of a raw table, and raises `ValueError` with the cause where it cannot."""
