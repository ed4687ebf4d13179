"""The names by which Seshadri showed the model: characters from fiction, invented names and brands."""

import polars as pl

from nameatlas.warehouse.names.corrections import HELD_OUT_NAMES

_HOME = "US"
_PROBES = {
    "held out": [*((name, _HOME) for name in HELD_OUT_NAMES), ("seshadri", "IN")],
    "invented": [("halperbertson", _HOME), ("marienneesa", _HOME)],
    "brand": [(name, _HOME) for name in ("tesla", "oura", "apple", "amazon", "spacex")],
    "pair": [("amir", _HOME), ("amira", _HOME), ("nikita", "RU"), ("nikita", "IN")],
}


def probes() -> pl.DataFrame:
    rows = [(kind, name, country) for kind, names in _PROBES.items() for name, country in sorted(names)]
    return pl.DataFrame(rows, ["kind", "name_key", "country_code"], orient="row")
