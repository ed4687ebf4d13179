"""Seeded lists of invented people."""

from abc import ABC, abstractmethod
from pathlib import Path

import numpy as np
import polars as pl

from nameatlas.scoring.connection import quiet_connection

GIVEN_NAMES, UNSEEN_SHARE, FAMILY_NAMES = 200_000, 0.1, 100_000
COUNTRIES = ("US", "GB", "DE", "FR", "IT", "ES", "BR", "IN", "PL", "MX", "NG", "TR", None)
MESSY_FORMS = (
    "Dr. {given} {family}",
    "{family}, {given} J.",
    "{given} {family}, PhD",
    "{given} ({given}) {family}",
    "Mrs {given} van der {family}",
    "{given} {family}, Head of Sales",
    "{given} {family}1,2*",
    "  {given}  {family} ",
    "{family} JA",
    "{family} Holdings Ltd",
)
_CHUNK = 1_000_000
_WORD = r"\p{Latin}{3,}"


class People(ABC):
    def __init__(self, seed: int) -> None:
        self._rng = np.random.default_rng(seed)

    @abstractmethod
    def parts(self, ids: np.ndarray) -> pl.DataFrame:
        """The `given` name, `family` name and `country` of each."""

    def full_names(self, parts: pl.DataFrame) -> pl.Series:
        return parts["given"] + " " + parts["family"]

    def rows(self, count: int, first: int = 0) -> pl.DataFrame:
        ids = self._rng.permutation(count) + first
        parts, years = self.parts(ids), self._rng.integers(2000, 2025, size=count)
        return pl.DataFrame({"id": ids, "name": self.full_names(parts), "country": parts["country"], "year": years})

    def write_csv(self, path: Path, count: int) -> Path:
        with path.open("wb") as file:
            for first in range(0, count, _CHUNK):
                self.rows(min(_CHUNK, count - first), first).write_csv(file, include_header=not first)
        return path


class Crowd(People):
    """Every full name differs. Nine given names in ten are the commonest in Latin script; no source has the rest."""

    def __init__(self, seed: int, unseen_share: float = UNSEEN_SHARE) -> None:
        super().__init__(seed)
        unseen_count = round(GIVEN_NAMES * unseen_share)
        with quiet_connection() as release:
            known = release.sql(
                f"""SELECT name_key FROM predictions
                    WHERE country_code IS NULL AND regexp_full_match(name_key, '{_WORD}')
                    ORDER BY evidence_count DESC, name_key LIMIT {GIVEN_NAMES + FAMILY_NAMES}"""
            ).pl()["name_key"]
            release.register("spliced", self._spliced(known).to_frame("name_key"))
            unseen = release.sql("FROM spliced ANTI JOIN predictions USING (name_key) ORDER BY md5(name_key)").pl()
        given = [known.head(GIVEN_NAMES - unseen_count), unseen["name_key"].head(unseen_count)]
        self.given = pl.concat(given).shuffle(seed).str.to_titlecase()
        self._families = (known.tail(FAMILY_NAMES) + "sen").shuffle(seed).str.to_titlecase()

    def _spliced(self, names: pl.Series) -> pl.Series:
        heads, tails = (names.gather(self._rng.permutation(len(names))) for _ in range(2))
        return (heads.str.head(4) + tails.str.tail(4)).unique()

    def parts(self, ids: np.ndarray) -> pl.DataFrame:
        rounds, given = np.divmod(ids, len(self.given))
        family = (given * 7919 + rounds) % len(self._families)
        countries = pl.Series(COUNTRIES).gather(self._rng.integers(len(COUNTRIES), size=len(ids)))
        return pl.DataFrame(
            {"given": self.given.gather(given), "family": self._families.gather(family), "country": countries}
        )


class Recombined(People):
    """A real list's given names, each with its country, and its family names, paired at random."""

    def __init__(self, seed: int, file: Path) -> None:
        super().__init__(seed)
        self._real = pl.read_csv(file, infer_schema=False).drop_nulls(["given", "family"])

    def parts(self, ids: np.ndarray) -> pl.DataFrame:
        first, second = (self._real[self._rng.integers(len(self._real), size=len(ids))] for _ in range(2))
        return first.select("given", "country", family=second["family"])


class Messy(People):
    """The same people, none of whose names is written plainly."""

    def __init__(self, seed: int, tidy: People) -> None:
        super().__init__(seed)
        self._tidy = tidy

    def parts(self, ids: np.ndarray) -> pl.DataFrame:
        return self._tidy.parts(ids)

    def full_names(self, parts: pl.DataFrame) -> pl.Series:
        forms = self._rng.choice(MESSY_FORMS, len(parts))
        return pl.Series(form.format(**row) for form, row in zip(forms, parts.iter_rows(named=True), strict=True))
