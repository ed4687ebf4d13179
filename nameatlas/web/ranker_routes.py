"""The ranker over HTTP. The server holds no round: each tab sends back the one that it showed."""

from collections.abc import Awaitable, Callable
from dataclasses import asdict
from typing import Annotated, Any

from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from nameatlas.ranker.choices import ChoiceStore
from nameatlas.ranker.profile import Ranker, Round
from nameatlas.warehouse.tables.features import NAME

LIST_LENGTH = 50
RoundId = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]


class Action(BaseModel):
    profile: str

    def apply(self, ranker: Ranker) -> None:
        """Every action ends in a fresh round, so a redraw has nothing more to do."""


class Shown(BaseModel):
    id: RoundId
    names: tuple[Annotated[str, Field(pattern=NAME.pattern, max_length=60)], ...] = Field(max_length=21)


class Choose(Action):
    name: str
    round: Shown

    def apply(self, ranker: Ranker) -> None:
        ranker.choose(self.name, Round(self.round.id, self.round.names))


class Undo(Action):
    round_id: RoundId  # so that a tab can't undo a later choice, made in another

    def apply(self, ranker: Ranker) -> None:
        ranker.undo(self.round_id)


class Filter(Action):
    filters: dict[str, Any]

    def apply(self, ranker: Ranker) -> None:
        ranker.filter(**self.filters)


def _endpoint(kind: type[Action]) -> Callable[[Request], Awaitable[Response]]:
    async def act(request: Request) -> Response:
        action = kind.model_validate_json(await request.body())
        return JSONResponse(await run_in_threadpool(_state_after, action, request))

    return act


def _state_after(action: Action, request: Request) -> dict[str, Any]:
    settings = request.app.state.settings
    ranker = Ranker(action.profile, settings=settings)
    action.apply(ranker)
    choices = ranker.choices
    return {
        "profile": ranker.profile,
        "profiles": ChoiceStore(settings.home).profiles(),
        "filters": ranker.filters.given(),
        "names": ranker.name_count,
        "round": asdict(ranker.current_round()),
        "choices": len(choices),
        "last": asdict(choices[-1]) if choices else None,
        "best": ranker.top(LIST_LENGTH) if choices else [],
        "worst": ranker.bottom(LIST_LENGTH) if choices else [],
    }


def _ranker(request: Request) -> Ranker:
    return Ranker(request.query_params.get("profile", "default"), settings=request.app.state.settings)


def search(request: Request) -> Response:
    return JSONResponse(_ranker(request).search(request.query_params.get("text", "")))


def shortlist(request: Request) -> Response:
    return JSONResponse(_ranker(request).shortlist(request.query_params.get("partner", ""), LIST_LENGTH).to_dicts())


def export(request: Request) -> Response:
    """Cells hold only numbers and the release's names, and the file's name is fixed, so none can be a formula."""
    ranker, partner = _ranker(request), request.query_params.get("partner")
    file, table = ("shortlist", ranker.shortlist(partner, LIST_LENGTH)) if partner else ("ranking", ranker.ranking())
    headers = {"Content-Disposition": f'attachment; filename="{file}.csv"'}
    return Response(table.write_csv(float_precision=3), media_type="text/csv", headers=headers)


_ACTIONS: dict[str, type[Action]] = {"draw": Action, "choose": Choose, "undo": Undo, "filter": Filter}
ROUTES = [
    *(Route(f"/api/ranker/{path}", _endpoint(kind), methods=["POST"]) for path, kind in _ACTIONS.items()),
    Route("/api/ranker/shortlist", shortlist),
    Route("/api/ranker/export", export),
    Route("/api/search", search),
]
