"""All that the ranker's view shows, as one answer, so that its parts always agree."""

from dataclasses import asdict
from typing import Any

from nameatlas.ranker.choices import ChoiceStore
from nameatlas.ranker.profile import Ranker
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.settings import Settings

LIST_LENGTH = 50


def overview(settings: Settings) -> dict[str, Any]:
    """Cheap enough to ask for every second. `revision` changes with any choice, profile, filter or release."""
    store = ChoiceStore(settings.home)
    revision = " ".join(str(file.stat().st_mtime_ns) for file in (store.path, settings.release) if file.exists())
    return {"revision": revision, "profiles": [{"name": name, "id": id} for name, id in store.profile_ids().items()]}


def ranker_state(ranker: Ranker, partner: str | None, settings: Settings) -> dict[str, Any]:
    store = ChoiceStore(settings.home)
    state = overview(settings)  # first, so that a change made meanwhile is noticed
    profile, has_learned = ranker.profile, ranker.has_learned
    return state | {
        "profile": {"name": profile, "id": store.id_of(profile)},
        "filters": ranker.filters.given(),
        "names": ranker.name_count,
        "round": asdict(ranker.current_round()),
        "picks": [{"round_id": choice.round_id, "name": choice.picked} for choice in ranker.choices],
        "undone": [choice.picked for choice in ranker.undone],
        "passed_over": ranker.passed_over,
        "best": ranker.top(LIST_LENGTH) if has_learned else [],
        "worst": ranker.bottom(LIST_LENGTH) if has_learned else [],
        "shortlist": {"partner": partner, "rows": [], "note": None} | _shortlist(ranker, partner, store),
    }


def _shortlist(ranker: Ranker, partner: str | None, store: ChoiceStore) -> dict[str, Any]:
    """A list that can't be made gets a note, and doesn't fail the pick that came with it."""
    try:
        if not partner:
            return {}
        if not store.id_of(partner):
            return {"note": f"there is no profile called “{partner}”"}
        rows = ranker.shortlist(partner, LIST_LENGTH).to_dicts()
    except NameAtlasError as error:
        return {"note": str(error)}
    return {"rows": rows} if rows else {"note": "no name passes the filters of both profiles"}
