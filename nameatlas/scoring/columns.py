"""Which columns of a table of people hold the name, the country and the year of birth."""

from dataclasses import dataclass

import polars as pl

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.formats.cells import as_text

ROLES = ("name", "given", "middle", "family", "title", "country", "birth_year", "name_order")
ORDERS = ("auto", "given-first", "family-first")
_NO_COUNTRY = r"(?i)^\W*(?:n\W+a|null|none|nan|unknown)?\W*$"


@dataclass(frozen=True)
class PeopleColumns:
    """None asks for the column to be found, and an empty string for none to be used."""

    name: str | None = None
    given: str | None = None
    family: str | None = None
    country: str | None = None
    birth_year: str | None = None
    middle: str | None = None
    title: str | None = None
    name_order: str | None = None
    # A row that has no country takes it from these columns, or else the default.
    other_countries: tuple[str, ...] = ()
    default_country: str | None = None
    # Other than "auto", it holds for every row.
    order: str = "auto"

    def __post_init__(self) -> None:
        if self.order not in ORDERS:
            raise NameAtlasError(f"the order is one of {', '.join(ORDERS)}, not {self.order!r}")

    @property
    def chosen(self) -> dict[str, str]:
        return {role: column for role in ROLES if (column := getattr(self, role))}

    @property
    def names(self) -> str:
        """The column that most of the names come from."""
        return self.given or self.name or ""

    @property
    def used(self) -> list[str]:
        return [*self.chosen.values(), *self.other_countries]

    def inputs(self, rows: pl.DataFrame) -> pl.DataFrame:
        """The columns that the scoring SQL reads."""
        inputs = pl.DataFrame({role: as_text(rows[column]).fill_null("") for role, column in self.chosen.items()})
        if self.other_countries or self.default_country:
            inputs = inputs.with_columns(country=self.countries(rows))
        if self.order != "auto":
            inputs = inputs.with_columns(name_order=pl.lit(self.order))
        return inputs

    def countries(self, rows: pl.DataFrame) -> pl.Series:
        """Each row's country, as it is written."""
        columns = [as_text(rows[column]) for column in (self.country, *self.other_countries) if column]
        filled = [pl.when(~column.str.contains(_NO_COUNTRY)).then(column) for column in columns]
        default = pl.repeat(self.default_country or "", len(rows))
        return pl.select(country=pl.coalesce(*filled, default)).to_series()
