"""What the page reads from the release: look-ups, the world map and the map of names."""

from contextlib import AbstractContextManager
from typing import Annotated

import duckdb
from pydantic import BaseModel, Field
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from nameatlas.ranker.release import released_tables
from nameatlas.scoring.connection import quiet_connection
from nameatlas.scoring.one_name import lookup, name_literal
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.sql import cell_literal
from nameatlas.warehouse.tables.features import COUNTRIES
from nameatlas.web.explanations import explanations
from nameatlas.web.guard import POLICY
from nameatlas.web.world_map import world_map_html

PLOTLY_PATH = "/plotly.min.js"
Text = Annotated[str, Field(max_length=200)]


class Question(BaseModel):
    name: Text
    country: Text | None = None
    birth_year: Text | None = None
    compare: Text | None = None


def _question(request: Request) -> Question:
    return Question.model_validate(dict(request.query_params))


def _release_with(request: Request, table: str, part: str) -> AbstractContextManager[duckdb.DuckDBPyConnection]:
    release = request.app.state.settings.release
    if table not in released_tables(release):
        raise NameAtlasError(f"{table} has not been built: run `nameatlas build {part}`")
    return quiet_connection(release)


def status(request: Request) -> Response:
    return JSONResponse({"tables": released_tables(request.app.state.settings.release), "countries": COUNTRIES})


def look_up(request: Request) -> Response:
    asked = _question(request)
    with _release_with(request, "predictions", "predictions") as connection:
        answer = lookup(connection, asked.name, asked.country, asked.birth_year)
        cells = f"{name_literal(asked.name)}, {cell_literal(asked.country)}, {cell_literal(asked.birth_year)}"
        explained = explanations(connection, f"FROM (VALUES ({cells})) AS asked(name, country, birth_year)")
    return JSONResponse(answer | {"steps": explained and explained[0]})


def world_map(request: Request) -> Response:
    asked = _question(request)
    with _release_with(request, "predictions", "predictions") as connection:
        names = [asked.name, asked.compare] if asked.compare else [asked.name]
        page = world_map_html(connection, names, asked.country, asked.birth_year, plotly_src=PLOTLY_PATH)
    # That page is also saved as a single file, so it carries its script and style inline.
    inline = "script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"
    return HTMLResponse(page, headers={"Content-Security-Policy": f"{POLICY}; {inline}"})


def name_map(request: Request) -> Response:
    query = """SELECT name, round(x::DOUBLE, 3) AS x, round(y::DOUBLE, 3) AS y, top_country_code
               FROM name_map JOIN name_features USING (name) ORDER BY popularity_rank"""
    with _release_with(request, "name_map", "features") as connection:
        return JSONResponse(connection.sql(query).to_arrow_table().to_pydict())


def similar(request: Request) -> Response:
    asked = _question(request)
    with _release_with(request, "name_features", "features") as connection:
        rows = connection.execute("SELECT name FROM similar_names(?)", [asked.name]).fetchall()
    return JSONResponse([name for (name,) in rows])


ROUTES = [
    Route("/api/status", status),
    Route("/api/lookup", look_up),
    Route("/world-map", world_map),
    Route("/api/map", name_map),
    Route("/api/similar", similar),
]
