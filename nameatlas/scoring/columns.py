"""Which columns of a table of people hold the name, the country and the year of birth."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import polars as pl

from nameatlas.warehouse.formats.cells import as_text
from nameatlas.warehouse.formats.headings import find_heading, headings_like, listed

_PEOPLE = ("author", "customer", "employee", "person", "contact", "member", "student", "player", "speaker")
_FULL_NAME = ("full name", "nombre completo", "nom complet", "nome completo")
_NAME = ("name", "names", "display name", *(f"{who} name" for who in _PEOPLE), *_PEOPLE, "nombre", "nome", "nom")
_GIVEN = (
    *("first name", "first names", "given name", "given names", "forename", "forenames", "given", "fname", "first"),
    *("vorname", "prénom", "prenom", "voornaam"),
)
_FAMILY = ("last name", "family name", "surname", "family", "lname", "last", "nachname", "nom", "achternaam")
_COUNTRY = ("country", "country code", "country name", "country iso", "iso2", "iso3", "pays", "país", "pais", "land")
# Not a bare "year", which is more often that of a paper or a sale.
_BIRTH_YEAR = ("birth year", "year of birth", "yob", "date of birth", "birth date", "dob", "birthday", "born")


@dataclass(frozen=True)
class PeopleColumns:
    """None asks for the column to be found by its heading, and an empty string for none to be used."""

    name: str | None = None
    given: str | None = None
    family: str | None = None
    country: str | None = None
    birth_year: str | None = None

    @property
    def chosen(self) -> dict[str, str]:
        return {role: column for role, column in asdict(self).items() if column}

    @property
    def wanted(self) -> list[str]:
        """The headings by which a file's header row is known."""
        names = () if self.name or self.given else (*_FULL_NAME, *_NAME, *_GIVEN, *_FAMILY)
        return [*self.chosen.values(), *names, *_COUNTRY, *_BIRTH_YEAR]

    def found_in(self, columns: Sequence[str]) -> "PeopleColumns":
        if self.name and (self.given or self.family):
            raise ValueError("choose a column of whole names, or columns of given and family names, not both")
        found = {role: find_heading(columns, wanted) for role, wanted in self.chosen.items()}
        free = [column for column in columns if column not in found.values()]
        usual = {"country": _first(free, _COUNTRY), "birth_year": _first(free, _BIRTH_YEAR)}
        if not (self.name or self.given):
            usual |= {"given": _first(free, _GIVEN)} if self.family else _name_columns(free)
        result = PeopleColumns(**{role: each for role, each in usual.items() if getattr(self, role) is None} | found)
        if not (result.name or result.given):
            raise ValueError(
                f"no heading says where the names are: choose one of {listed(columns)} with --name or --given "
                "(name= or given= in Python), or add a row of headings"
            )
        return result

    def inputs(self, rows: pl.DataFrame) -> pl.DataFrame:
        """The columns that the scoring SQL reads."""
        inputs = pl.DataFrame({role: as_text(rows[column]).fill_null("") for role, column in self.chosen.items()})
        return inputs.with_columns(name=_family_comma_given()).drop("given", "family") if self.family else inputs


def _first(columns: Sequence[str], headings: Sequence[str]) -> str | None:
    return next((column for heading in headings for column in headings_like(columns, heading)), None)


def _name_columns(columns: Sequence[str]) -> dict[str, str | None]:
    """Beside a first name, "name" is often the family name or the firm's, so only "full name" comes before it."""
    name, given = _first(columns, (*_FULL_NAME, *_NAME)), _first(columns, _GIVEN)
    from_an_earlier_run = given == "given_name" and "perceived_gender" in columns
    if name and (not given or from_an_earlier_run or _first(columns, _FULL_NAME)):
        return {"name": name}
    return {"given": given, "family": _first(columns, _FAMILY)}


def _family_comma_given() -> pl.Expr:
    """The one form that leaves no doubt about the order. Beside a blank or initials, a family name is left out."""
    given, family = (pl.col(part).str.replace_all(",", " ").str.strip_chars() for part in ("given", "family"))
    has_both = given.str.contains(r"\pL\pL|\p{Lo}") & family.str.contains(r"\pL")
    return pl.when(has_both).then(family + ", " + given).otherwise(given)
