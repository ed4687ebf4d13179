"""Dagster assets, one module per layer. Each lists its steps in `STEPS`."""
