"""Word lists and character maps for the name logic, from libraries and from small reasoned tables."""
