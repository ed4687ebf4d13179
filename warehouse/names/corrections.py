"""Names that get special treatment, each with its reason in `corrections.toml`."""

import tomllib
from pathlib import Path

_CORRECTIONS = tomllib.loads((Path(__file__).parent / "corrections.toml").read_text(encoding="utf-8"))


def _listed(section: str) -> tuple[str, ...]:
    return tuple(name.strip() for names in _CORRECTIONS[section].values() for name in names.split(","))


PLACEHOLDERS = _listed("placeholders")
SUMMARY_LABELS = _listed("summary_labels")
HELD_OUT_NAMES = _listed("held_out")
