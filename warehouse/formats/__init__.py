"""The file formats that people keep tables in: one module for each, and what they share."""
