from dataclasses import replace

from support.mirror import small_settings

from nameatlas.assets.evidence import evidence_steps
from nameatlas.assets.sources import source_steps
from nameatlas.warehouse.steps.store import Store
from nameatlas.warehouse.tables.evidence import TRAINING_SET


def run(settings, last=TRAINING_SET):
    """Runs the steps up to `last`, without Dagster, and returns a function that reads their tables."""
    for step in [*source_steps(settings), *evidence_steps(settings)]:
        step.run(settings)
        if step.output == last:
            break
    return lambda table: Store(settings.home).scan(table).collect()


def with_lists(folder, **lists):
    """Settings whose only sources are these: id = (catalogue entry, CSV text)."""
    settings = small_settings(folder)
    for source_id, (_, text) in lists.items():
        (folder / f"{source_id}.csv").write_text(text, encoding="utf-8")
    return replace(
        settings, sources={each: entry | {"file": f"{each}.csv", "publish": True} for each, (entry, _) in lists.items()}
    )
