"""What a catalogue entry says."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from nameatlas.warehouse.schema import Table
from nameatlas.warehouse.tables.family_names import raw_family_table
from nameatlas.warehouse.tables.raw import raw_table

Sex = Literal["M", "F", "B", "U"]


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class Edition(Entry):
    """One file of a source, as it was when last seen whole."""

    file: str
    url: str | None = None
    pinned: bool = False  # a download must have exactly this hash
    sha256: str | None = None
    size: int = 0
    rows: int = 0
    head_hash: str | None = None  # tells this edition cut short from another edition
    conditions: dict[str, str] = {}  # headers of a conditional request


class Layout(Entry):
    """Where a file keeps its names. Column headings match in any case, and `*` stands for any text."""

    # A regular expression that picks the zip members, sheets or files to read. It may capture `sex` and `year`.
    part: str = ""
    sheet: str | None = None  # a regular expression too, for the sheets alone
    separator: str | None = None
    encoding: str | None = None
    header: tuple[str, ...] = ()  # headings for a file that has none
    skip_rows: int = 0  # above the list, where `header` replaces the file's own
    name: str = "name"
    skip_names: str | None = None  # a regular expression for entries that aren't given names
    other_spellings: str | None = None  # every column that matches holds one more spelling
    sex: str | None = None
    sexes: dict[str, Sex] = {}  # the file's word for each sex
    count: str | None = None
    count_by_sex: dict[Sex, str] = {}
    count_by_year: bool = False  # every column headed by a year holds counts
    counted_times: int = Field(default=1, ge=1)  # how often the file counts one person, on average
    suppressed: tuple[str, ...] = ()
    percent: str | None = None  # of the name's bearers, those of the row's sex
    year: str | None = None
    no_year: tuple[str, ...] = ()
    only: dict[str, str] = {}  # rows to keep, by a column's value


class TeamList(Entry):
    """A `[sources.<id>]` table of `nameatlas.toml`."""

    file: Path
    sheet: str | None = None
    separator: str | None = Field(default=None, min_length=1, max_length=1)
    encoding: str | None = None
    columns: dict[Literal["name", "sex", "count", "country", "year"], str] = {}
    sexes: dict[str, Sex] = {}
    country: str | None = Field(default=None, pattern=r"^[A-Za-z]{2}$")
    kind: Literal["births", "residents", "label"] | None = None  # left out, it follows from the file's columns
    suppression_floor: int = Field(default=1, ge=1)
    publisher: str = "nameatlas.toml"
    licence: str = "The team's own"
    publish: bool = False  # whether its rows may appear in a release, and its cells in a message


class Source(Entry):
    id: str
    about: str
    publisher: str
    address: str | None = None
    licence: str
    terms: Literal["permissive", "share-alike", "unverified", "non-commercial"] = "permissive"
    country: str | None = Field(default=None, pattern=r"^[A-Z]{2}$")
    kind: Literal["births", "residents", "share", "label"]
    suppression_floor: int = Field(default=1, ge=1)
    compiled_from: tuple[str, ...] = ()
    reader: Literal["table", "michael", "wgnd", "names_dataset", "family_names"] = "table"
    layout: Layout = Layout()
    files: tuple[Edition, ...] = ()
    second_address: str | None = None  # a copy of its unpinned file, for when the publisher's can't be had
    second_address_hash: str | None = None  # where that is a zip: `members_hash` of the members to read
    optional_from: int | None = None  # an older mirror may end before this year's files
    team: TeamList | None = None

    @property
    def is_private(self) -> bool:
        return self.team is not None and not self.team.publish

    @property
    def table(self) -> Table:
        declare = raw_family_table if self.reader == "family_names" else raw_table
        return declare(self.id, f"{self.about} From {self.publisher}. Licence: {self.licence}.")
