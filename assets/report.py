"""A release's report: one HTML page that needs no other file and runs no script."""

from pathlib import Path

import duckdb
import polars as pl

from nameatlas.models.plots import leaderboard
from nameatlas.models.plots.leaderboard import Grid
from nameatlas.models.plots.pages import report_page
from nameatlas.warehouse.releases.manifest import Manifest
from nameatlas.warehouse.tables.models import POOLING
from nameatlas.warehouse.tables.raw import SOURCES
from nameatlas.warehouse.tables.reports import MODEL_METRICS, QUALITY_RESULTS, RELEASE_MANIFEST
from nameatlas.warehouse.tables.studies import BANGLA_STUDY, WORLD_STUDY

_COVERAGE = """
    SELECT country, country_code, coalesce(names, 0) AS names
    FROM countries LEFT JOIN (
        SELECT country_code, count(*) AS names FROM predictions WHERE basis = 'country' GROUP BY ALL
    ) USING (country_code)
    ORDER BY names DESC, country"""
_LOOKED_UP = """
    WITH asked AS (SELECT name_key AS given, country_code AS country FROM probed)
    SELECT maleness, basis FROM score_rows('asked') ORDER BY row_id"""


def release_report(connection: duckdb.DuckDBPyConnection, folders: dict[str, Path]) -> str:
    """`folders` holds the store's folder for each step. A part that the release lacks is left out of the page."""
    tables = {name for (name,) in connection.execute("SHOW TABLES").fetchall()}
    metrics, checks, sources = (
        connection.table(table.name).pl() if table.name in tables else pl.DataFrame(schema=table.schema)
        for table in (MODEL_METRICS, QUALITY_RESULTS, SOURCES)
    )
    coverage = connection.sql(_COVERAGE).pl() if "predictions" in tables else None
    return report_page(
        release=Manifest.of_release(connection) if RELEASE_MANIFEST.name in tables else None,
        shipped=leaderboard.shipped_board(metrics),
        loaded=sources.filter(status="loaded").height,
        missing=_left_out(sources, "missing"),
        excluded=_left_out(sources, "excluded"),
        world=leaderboard.world_board(metrics),
        by_country=leaderboard.country_board(metrics),
        bangla=leaderboard.bangla_board(metrics),
        others=leaderboard.other_board(metrics),
        probes=_probes(connection, folders[WORLD_STUDY.name]) if WORLD_STUDY.name in folders else None,
        coverage=None if coverage is None else _coverage(coverage),
        covered=0 if coverage is None else (coverage["names"] > 0).sum(),
        checks=checks.sort("success", "table_name", maintain_order=True).to_dicts(),
        pictures=_pictures(folders, coverage),
    )


def _left_out(sources: pl.DataFrame, status: str) -> Grid:
    rows = sources.filter(status=status).sort("source_id").select("source_id", "country_code", "publisher", "note")
    return Grid(["Source", "Country", "Publisher", "Why"], list(map(list, rows.fill_null("").iter_rows())), labels=4)


def _pictures(folders: dict[str, Path], coverage: pl.DataFrame | None) -> dict[str, str]:
    from nameatlas.models.plots import charts  # matplotlib is slow to load, and the code location imports this module

    studies = [study.name for study in (WORLD_STUDY, BANGLA_STUDY) if study.name in folders]
    pngs = {f"{study}.{file.stem}": file.read_bytes() for study in studies for file in folders[study].glob("*.png")}
    if coverage is not None:
        pngs["coverage"] = charts.coverage(coverage.filter(pl.col("names") > 0))
    if POOLING.name in folders:
        curve = pl.read_parquet(folders[POOLING.name] / "calibration.parquet", glob=False)
        pngs["calibration"] = charts.calibration(curve.with_columns(model=pl.lit("pooling")))
    return {name: charts.data_uri(png) for name, png in pngs.items()}


def _coverage(coverage: pl.DataFrame) -> Grid:
    rows = [[country, code, f"{names:,}"] for country, code, names in coverage.iter_rows()]
    return Grid(["Country", "Code", "Names with local evidence"], rows, labels=2)


def _probes(connection: duckdb.DuckDBPyConnection, folder: Path) -> Grid:
    probes = pl.read_parquet(folder / "probes.parquet", glob=False)
    connection.register("probed", probes)
    rows = [
        [
            probe["name_key"].title() + "*" * probe["trained_on"],
            probe["country_code"],
            probe["kind"],
            *(f"{probe[model]:.2f}" for model in ("published_lstm", "nameatlas")),
            "" if maleness is None else f"{maleness:.2f} {basis}",
        ]
        for probe, (maleness, basis) in zip(probes.to_dicts(), connection.execute(_LOOKED_UP).fetchall(), strict=True)
    ]
    return Grid(["Name", "In", "Kind", "published_lstm", "nameatlas", "Look-up"], rows, labels=3)
