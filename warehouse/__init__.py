"""Settings, table declarations, sources, name logic and releases."""
