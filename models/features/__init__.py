"""Name features, and what is learned from them alone: the map of names and a maleness probe."""
