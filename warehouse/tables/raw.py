"""What the sources say, before any cleaning."""

import polars as pl

from nameatlas.warehouse.schema import Column, Table
from nameatlas.warehouse.tables.columns import BIRTH_YEAR, COUNTRY_CODE, SHARE, SOURCE_ID

KINDS = ("births", "residents", "share", "label")

RAW_COLUMNS = (
    Column("name", pl.String, "The name as the source spells it.", nullable=True),
    Column("sex", pl.String, "M, F, B (both) or U (the source doesn't say).", values=("M", "F", "B", "U")),
    Column("count", pl.Int64, "People. NULL in a label or a suppressed cell.", nullable=True, between=(0, None)),
    Column("share", pl.Float64, "The share of the name's bearers who are of this sex.", nullable=True, between=SHARE),
    Column("frequency", pl.Float64, "The share of the country's people with the name.", nullable=True, between=SHARE),
    Column("country", pl.String, "The country as the source or the catalogue gives it.", nullable=True),
    BIRTH_YEAR,
    Column("origin", pl.String, "In a compilation, the list that the row was taken from.", nullable=True),
)


def raw_table(source_id: str, description: str = "", min_rows: int = 1) -> Table:
    return Table(f"raw_{source_id}", description, RAW_COLUMNS, min_rows=min_rows, published=False)


SUPPRESSION_FLOOR = Column(
    "suppression_floor", pl.Int32, "The smallest count it prints: 1 where it hides none.", between=(1, None)
)

SOURCES = Table(
    "sources",
    "Every source in the catalogue: who publishes it, under what licence, and whether this release holds it.",
    (
        SOURCE_ID,
        Column("status", pl.String, "Whether it is in the release.", values=("loaded", "missing", "excluded")),
        COUNTRY_CODE.but(meaning="The country it covers. NULL where it covers several."),
        Column("kind", pl.String, "Head counts of births or residents, shares, or bare labels.", values=KINDS),
        SUPPRESSION_FLOOR,
        Column("publisher", pl.String, "Who to credit."),
        Column("licence", pl.String, "Its licence."),
        Column("url", pl.String, "Where it comes from.", nullable=True),
        Column("sha256", pl.String, "The hash of its file, or of its files' hashes.", nullable=True),
        Column("matches_pin", pl.Boolean, "Whether its files are the pinned ones. NULL without a pin.", nullable=True),
        Column("row_count", pl.Int64, "Rows read.", between=(0, None)),
        Column(
            "note", pl.String, "Why it is missing or excluded, or which files differ from their pin.", nullable=True
        ),
    ),
    key=("source_id",),
)

_SPREAD_COLUMNS = (
    Column("name", pl.String, "The name as `names-dataset` spells it."),
    COUNTRY_CODE.but(meaning="One of the ten countries where the name is commonest.", nullable=False),
    Column("country_share", pl.Float64, "The share of the name's bearers in that country.", between=SHARE),
    Column("rank", pl.Int32, "The name's rank in that country, from 1.", nullable=True, between=(1, None)),
)
GIVEN_NAME_COUNTRIES = Table(
    "given_name_countries",
    "Where each given name of `names-dataset` is borne.",
    _SPREAD_COLUMNS,
    key=("name", "country_code"),
    published=False,
)
FAMILY_NAME_COUNTRIES = Table(
    "family_name_countries",
    "Where each family name of `names-dataset` is borne.",
    _SPREAD_COLUMNS,
    key=("name", "country_code"),
    published=False,
)
