"""From raw rows to evidence, totals and targets."""
