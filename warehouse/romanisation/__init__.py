"""Evidence in other scripts, carried over to the Latin spellings that people use."""
