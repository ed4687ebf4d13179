"""Our own model of names in Bangla script."""
