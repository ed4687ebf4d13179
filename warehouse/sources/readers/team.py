"""A team's own list: a name and a sex in each row, and perhaps a count, a country and a year."""

import re
from dataclasses import dataclass

import polars as pl

from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.formats.headings import listed
from nameatlas.warehouse.formats.user_tables import UserTable, columns_like, find_column, read_user_table
from nameatlas.warehouse.sources.readers.values import WrongValuesError, numbers, refuse_values, sexes
from nameatlas.warehouse.sources.source import TeamList

_HEADINGS = {
    "name": ("given name", "first name", "forename", "name"),
    "sex": ("sex", "gender"),
    "count": ("count", "n", "people", "births", "frequency"),
    "country": ("country code", "country"),
    "year": ("birth year", "year of birth", "year"),
}
# Digits and B are left out: lists use 1 for either sex, and B for boy or for both.
_WORDS = {
    "M": ("M", "male", "man", "men", "boy", "boys"),
    "F": ("F", "W", "female", "woman", "women", "girl", "girls"),
    "B": ("both", "unisex"),
    "U": ("U", "X", "?", "unknown", "other", "non-binary", "nonbinary", "N/A", "NA", "NULL", "-", ""),
}
_NO_FIGURE = r"(?i)^(<\s*\d+|\*+|\.+|-|–|x|n/?a|#n/a|null)$"
_QUOTED = re.compile(r"""(?<!\w)(['"])(?:\\.|(?!\1).)*\1?""", re.DOTALL)
_GROUPED = r"^[1-9]\d{0,2}(([,.'’\s]\d{3})+|(,\d\d)+,\d{3})$"


@dataclass(frozen=True)
class TeamRows:
    rows: pl.DataFrame
    kind: str
    note: str


def read_team_list(team: TeamList) -> TeamRows:
    """No error quotes a cell of a private list, nor its first row, which may not be a header."""
    read = _table(team)
    columns = _columns(read.rows, team)
    unused = [column for column in read.rows.columns if column not in columns.values()]
    kind = _kind(team, columns, unused)
    table = _without_notes(read.rows, columns)
    try:
        rows = _rows({role: table[column] for role, column in columns.items()}, team)
    except WrongValuesError as error:
        advice = ': say what each means, as in sexes = { 1 = "M", 2 = "F" }' if error.column == columns["sex"] else ""
        raise ValueError((str(error) if team.publish else error.unquoted) + advice) from None
    used = "read " + ", ".join(f"{column.strip()!r} as {role}" for role, column in columns.items())
    return TeamRows(
        _of_kind(rows, kind), kind, "; ".join(filter(None, [None if team.publish else "private", used, read.caution]))
    )


def _table(team: TeamList) -> UserTable:
    wanted = [*team.columns.values(), *(heading for headings in _HEADINGS.values() for heading in headings)]
    try:
        return read_user_table(team.file, wanted, sheet=team.sheet, separator=team.separator, encoding=team.encoding)
    except NameAtlasError as error:
        # The message may quote the text that could not be read.
        raise NameAtlasError(str(error) if team.publish else _QUOTED.sub("…", str(error))) from None


def _columns(table: pl.DataFrame, team: TeamList) -> dict[str, str]:
    """The file's column for each role that it fills."""
    others = f", only {listed(table.columns)}" if team.publish else ""
    named: dict[str, str] = {}
    for role, heading in team.columns.items():
        try:
            named[role] = find_column(table, heading)
        except ValueError:
            raise ValueError(f"it has no column {heading!r}{others}") from None
    free = table.drop(named.values())
    found = {
        role: [each for heading in usual for each in columns_like(free, heading)] for role, usual in _HEADINGS.items()
    }
    columns = {role: candidates[0] for role, candidates in found.items() if candidates} | named
    for role in ("name", "sex"):
        if role not in columns:
            raise ValueError(f'it has no column {role!r}{others}: name it with columns.{role} = "..."')
    return columns


def _kind(team: TeamList, columns: dict[str, str], unused: list[str]) -> str:
    if "count" in columns:
        return team.kind or ("births" if "year" in columns else "residents")
    # A count under another heading must not turn head counts into bare labels unnoticed.
    if team.kind != "label" and (team.kind or unused):
        raise ValueError(
            f"it has no column 'count'{' among ' + ', '.join(map(repr, unused)) if unused else ''}: "
            'name it with columns.count = "...", or say kind = "label" if the list has no counts'
        )
    return "label"


def _without_notes(table: pl.DataFrame, columns: dict[str, str]) -> pl.DataFrame:
    """Without the header where pasted pages repeat it, and without the totals and notes below the last sex."""
    sex = pl.col(columns["sex"]).fill_null("").str.strip_chars()
    entries = table.filter(sex != columns["sex"].strip(), (sex != "").cum_sum(reverse=True) > 0)
    if entries.is_empty():
        raise ValueError(f"it has no rows with a {columns['sex']!r} below its header")
    return entries


def _rows(cells: dict[str, pl.Series], team: TeamList) -> pl.DataFrame:
    words = {word: sex for sex, usual in _WORDS.items() for word in usual} | team.sexes
    rows = {"name": cells["name"], "sex": sexes(cells["sex"], words)}
    if "count" in cells:
        rows["count"] = _whole_numbers(cells["count"])
    if "year" in cells:
        years = rows["birth_year"] = _whole_numbers(cells["year"])
        refuse_values(cells["year"], ~years.is_between(1700, 2200), "four-digit years")
    if "country" in cells:
        rows["country"] = cells["country"].str.strip_chars().replace("", None)
        if team.country:
            rows["country"] = rows["country"].fill_null(team.country.upper())
    return pl.DataFrame(rows)


def _whole_numbers(text: pl.Series) -> pl.Series:
    """People come whole, so 1.234 and 1,234 both mean 1234. Only a column that always ends in .000 is in doubt."""
    cells = text.str.strip_chars().str.replace(_NO_FIGURE, "")
    if (figures := cells.filter(cells != "")).len() and figures.str.contains(r"^\d+[.,]000$").all():
        raise ValueError(f"the .000 in the column {text.name!r} may be decimals or thousands: use plain digits")
    ungrouped = cells.str.replace_all(r"\D", "").zip_with(cells.str.contains(_GROUPED), cells)
    return numbers(ungrouped.str.replace(r"[.,]00?$", ""), pl.Int64, [""])


def _of_kind(rows: pl.DataFrame, kind: str) -> pl.DataFrame:
    if kind == "label":
        return rows.drop("count", "birth_year", strict=False)
    if kind == "residents" and "birth_year" in rows.columns:
        # Counts of residents don't add up over the years.
        year = pl.col("birth_year")
        latest = year.max().over("country") if "country" in rows.columns else year.max()
        return rows.filter(year.eq_missing(latest)).drop("birth_year")
    return rows
