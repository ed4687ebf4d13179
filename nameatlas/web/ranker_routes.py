"""The ranker over HTTP. The server holds no round and no open profile: each tab sends back its own."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from nameatlas.models.ranker.search import search as search_names
from nameatlas.ranker.choices import ChoiceStore
from nameatlas.ranker.profile import Ranker, Round
from nameatlas.ranker.release import released_space
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.tables.features import NAME
from nameatlas.web.ranker_state import overview, ranker_state

RoundId = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]


class Shown(BaseModel):
    id: RoundId
    names: tuple[Annotated[str, Field(pattern=NAME.pattern, max_length=60)], ...] = Field(max_length=21)


class Open(BaseModel):
    name: str
    create: bool = False
    partner: str | None = None

    def answer(self, settings: Settings) -> dict[str, Any]:
        ranker, store = Ranker(self.name, settings=settings), ChoiceStore(settings.home)
        if self.create:
            store.create(self.name)
        elif not store.id_of(self.name):
            raise NameAtlasError(f"there is no profile called “{self.name}”. It may have been renamed or deleted")
        return ranker_state(ranker, self.partner, settings)


class Action(BaseModel):
    profile_id: str  # not its name, so that a pick follows a renamed profile and never lands in a namesake
    round: Shown | None = None
    partner: str | None = None

    def answer(self, settings: Settings) -> dict[str, Any]:
        ranker = _ranker(self.profile_id, settings)
        if self.round:
            ranker.resume(Round(self.round.id, self.round.names))
        self.apply(ranker)
        return ranker_state(ranker, self.partner, settings)

    def apply(self, ranker: Ranker) -> None:
        """With no more to do, the answer brings the tab up to date."""


class Redraw(Action):
    def apply(self, ranker: Ranker) -> None:
        ranker.redraw()


class Choose(Action):
    name: str
    among: Shown

    def apply(self, ranker: Ranker) -> None:
        ranker.choose(self.name, Round(self.among.id, self.among.names), exact=True)


class Undo(Action):
    round_id: RoundId  # so that it takes back one choice, however often it is sent and whatever another tab has done

    def apply(self, ranker: Ranker) -> None:
        ranker.undo(self.round_id)


class Redo(Action):
    def apply(self, ranker: Ranker) -> None:
        ranker.redo()


class Filter(Action):
    changes: dict[str, Any]  # the other filters stay as they are stored

    def apply(self, ranker: Ranker) -> None:
        ranker.filter(**ranker.filters.given() | self.changes)


class Rename(Action):
    name: str

    def apply(self, ranker: Ranker) -> None:
        ranker.rename(self.name)


class Delete(Action):
    def answer(self, settings: Settings) -> dict[str, Any]:
        _ranker(self.profile_id, settings).delete()
        return overview(settings)


def _ranker(profile_id: str, settings: Settings) -> Ranker:
    return Ranker(ChoiceStore(settings.home).profile_with(profile_id), settings=settings)


def _endpoint(kind: type[Open] | type[Action]) -> Callable[[Request], Awaitable[Response]]:
    async def act(request: Request) -> Response:
        action = kind.model_validate_json(await request.body())
        return JSONResponse(await run_in_threadpool(action.answer, request.app.state.settings))

    return act


def search(request: Request) -> Response:
    space = released_space(request.app.state.settings.release)
    return JSONResponse(search_names(space, request.query_params.get("text", "")))


def export(request: Request) -> Response:
    """Cells hold only numbers and the release's names, and the file's name is fixed, so none can be a formula."""
    ranking = _ranker(request.query_params.get("profile_id", ""), request.app.state.settings).ranking()
    has_accents = bool(ranking["name"].str.contains(r"[^\x00-\x7f]").any())
    text = ranking.write_csv(float_precision=3, include_bom=has_accents)  # or Excel shows Zoë as ZoÃ«
    return Response(text, media_type="text/csv", headers={"Content-Disposition": 'attachment; filename="ranking.csv"'})


_ACTIONS: dict[str, type[Open] | type[Action]] = {
    "open": Open,
    "refresh": Action,
    "redraw": Redraw,
    "choose": Choose,
    "undo": Undo,
    "redo": Redo,
    "filter": Filter,
    "rename": Rename,
    "delete": Delete,
}
ROUTES = [
    *(Route(f"/api/ranker/{path}", _endpoint(kind), methods=["POST"]) for path, kind in _ACTIONS.items()),
    Route("/api/ranker/overview", lambda request: JSONResponse(overview(request.app.state.settings))),
    Route("/api/ranker/export", export),
    Route("/api/search", search),
]
