"""What the sources say once cleaned, and the targets drawn from it."""

from dataclasses import replace

import polars as pl

from nameatlas.warehouse.schema import Column, Table
from nameatlas.warehouse.tables.columns import BIRTH_YEAR, COUNTRY_CODE, FOLD, FOLDED_KEY, NAME_KEY, SHARE, SOURCE_ID
from nameatlas.warehouse.tables.raw import KINDS, SUPPRESSION_FLOOR

SPLITS = {"train": (0, 1, 2, 3, 4, 5, 6), "validation": (7, 8), "test": (9,)}

KIND = Column("kind", pl.String, "Head counts of births or residents, a share, or a bare label.", values=KINDS)
ORIGIN = Column("origin", pl.String, "The list that first said it: the source, unless that is a compilation.")
MALE_SHARE = Column("male_share", pl.Float64, "The male share as recorded, or 1 or 0 for a label.", between=SHARE)
FREQUENCY = Column(
    "frequency", pl.Float64, "The share of the country's people with the name, if given.", nullable=True, between=SHARE
)
PEOPLE = Column("people", pl.Float64, "Bearers counted.", between=(0, None))
SOURCE_MALENESS = Column(
    "source_maleness",
    pl.Float64,
    "The share of sources that call the name male; one that calls it both gives half a vote.",
    between=SHARE,
    derived_from=("name_totals.male_share", "targets.source_maleness"),
)
COUNT_MALENESS = Column(
    "count_maleness",
    pl.Float64,
    "The male share of head counts, allowing for suppressed cells and for uneven recording of the sexes.",
    nullable=True,
    between=SHARE,
    derived_from=("name_totals.male_share", "name_totals.people", "targets.count_maleness"),
)


def _count(sex: str) -> Column:
    meaning = f"People recorded as {sex}. NULL where the source gives no figure, which need not mean none."
    return Column(
        f"{sex}_count", pl.Int64, meaning, nullable=True, between=(0, None), derived_from=("*.count", "*.sex")
    )


EVIDENCE = Table(
    "evidence",
    "Every usable statement of every source but a private list, under one normalisation, with nothing counted twice.",
    (
        NAME_KEY.but(derived_from=("*.name",)),
        SOURCE_ID,
        KIND,
        ORIGIN,
        COUNTRY_CODE.but(
            meaning="ISO 3166-1 alpha-2, or XK. NULL where the source has none.", derived_from=("*.country",)
        ),
        BIRTH_YEAR,
        _count("male"),
        _count("female"),
        MALE_SHARE.but(derived_from=("*.sex", "*.count", "*.share")),
        FREQUENCY,
    ),
    key=("name_key", "source_id", "kind", "origin", "country_code", "birth_year"),
    min_rows=0,
)

SOURCE_EVIDENCE = replace(
    EVIDENCE, name="source_evidence", description="The evidence of the catalogue's sources.", published=False
)

_IS_PUBLISHED = Column("is_published", pl.Boolean, "Whether the list says `publish = true`.")

TEAM_EVIDENCE = replace(
    SOURCE_EVIDENCE,
    name="team_evidence",
    description="The evidence of a team's own lists, with the private ones' whole names cut to the given name.",
    columns=(*EVIDENCE.columns, SUPPRESSION_FLOOR, _IS_PUBLISHED),
)

TEACHING_EVIDENCE = replace(
    TEAM_EVIDENCE,
    name="teaching_evidence",
    description="What the models learn from a team's lists: nothing, unless the catalogue's sources give too little.",
)

DROPPED_ROWS = Table(
    "dropped_rows",
    "The source rows that did not become evidence, counted by reason.",
    (
        SOURCE_ID,
        Column("reason", pl.String, "Why they were dropped."),
        Column("row_count", pl.Int64, "Rows dropped.", between=(1, None)),
        Column("example", pl.String, "One of the names, unless the list is private.", nullable=True),
    ),
    key=("source_id", "reason"),
    min_rows=0,
)

NAME_TOTALS = Table(
    "name_totals",
    "Each source's word on each name in each country, summed over the years and corrected for how it was recorded.",
    (
        NAME_KEY,
        SOURCE_ID,
        KIND,
        ORIGIN,
        COUNTRY_CODE,
        MALE_SHARE.but(meaning="The male share if the sexes were evenly recorded and no cell suppressed."),
        Column(
            "recorded_share", pl.Float64, "The male share as recorded.", between=SHARE, derived_from=("*.male_share",)
        ),
        PEOPLE.but(derived_from=("*.male_count", "*.female_count")),
        FREQUENCY,
    ),
    key=("name_key", "source_id", "kind", "origin", "country_code"),
    published=False,
)

TEAM_TOTALS = replace(
    NAME_TOTALS,
    name="team_totals",
    description="The totals of a team's lists, which update the answers for their own names.",
    columns=(*NAME_TOTALS.columns, _IS_PUBLISHED),
    min_rows=0,
)

NAMES = Table(
    "names",
    "Every name in the evidence or romanised from it, with its folded key and its one fold.",
    (
        NAME_KEY,
        FOLDED_KEY.but(derived_from=("*.name_key",)),
        FOLD.but(derived_from=("*.name_key",)),
        Column("held_out", pl.Boolean, "Whether it is, or holds, a probe that no model may be trained on."),
    ),
    key=("name_key",),
    published=False,
)

ROMANISED_TOTALS = Table(
    "romanised_totals",
    "The evidence on names in other scripts, under the Latin spellings that people use.",
    tuple(column for column in NAME_TOTALS.columns if column.name not in ("origin", "recorded_share")),
    key=("name_key", "source_id", "kind", "country_code"),
    min_rows=0,
    published=False,
)

TARGETS = Table(
    "targets",
    "How male each name is in each country, by the sources' votes and by head counts.",
    (
        NAME_KEY,
        COUNTRY_CODE.but(meaning="ISO 3166-1 alpha-2, or XK. NULL for the sources that have no country."),
        FOLD,
        SOURCE_MALENESS,
        COUNT_MALENESS,
        PEOPLE,
    ),
    key=("name_key", "country_code"),
)

TRAINING_SET = Table(
    "training_set",
    "The targets with the sexes balanced in each country, split by name, without the held-out probes.",
    (
        *TARGETS.columns,
        Column("split", pl.String, "Set by the fold.", values=tuple(SPLITS), derived_from=("targets.fold",)),
    ),
    key=TARGETS.key,
    published=False,
)

GIVEN_NAME_SPREAD = Table(
    "given_name_spread",
    "Roughly how many people bear each given name of `names-dataset` in each country, judged from its ranks.",
    (
        NAME_KEY.but(derived_from=("*.name",)),
        COUNTRY_CODE.but(meaning="ISO 3166-1 alpha-2.", nullable=False),
        Column("country_share", pl.Float64, "The share of the name's bearers in that country.", between=SHARE),
        Column("rank", pl.Int32, "Its rank there.", between=(1, None)),
        Column("bearers", pl.Float64, "An estimate, for weighing only.", between=(0, None), derived_from=("*.rank",)),
    ),
    key=("name_key", "country_code"),
    min_rows=0,
    published=False,
)

FAMILY_NAME_SPREAD = replace(
    GIVEN_NAME_SPREAD, name="family_name_spread", description=GIVEN_NAME_SPREAD.description.replace("given", "family")
)
