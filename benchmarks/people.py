"""Seeded lists of invented people, made from the release's given and family names."""

from pathlib import Path

import numpy as np
import polars as pl

from nameatlas.scoring.connection import quiet_connection

GIVEN_NAMES, UNSEEN_SHARE, FAMILY_NAMES = 200_000, 0.1, 100_000
COUNTRIES = ("US", "GB", "DE", "FR", "IT", "ES", "BR", "IN", "PL", "MX", "NG", "TR", None)
_CHUNK = 1_000_000
_WORD = r"\p{Latin}{3,}"


class Crowd:
    """Every full name differs. Nine given names in ten are the commonest in Latin script; no source has the rest."""

    def __init__(self, seed: int) -> None:
        self._rng = np.random.default_rng(seed)
        unseen_count = round(GIVEN_NAMES * UNSEEN_SHARE)
        with quiet_connection() as release:
            known = release.sql(
                f"""SELECT name_key FROM predictions
                    WHERE country_code IS NULL AND regexp_full_match(name_key, '{_WORD}')
                    ORDER BY evidence_count DESC, name_key LIMIT {GIVEN_NAMES - unseen_count}"""
            ).pl()["name_key"]
            release.register("spliced", self._spliced(known).to_frame("name_key"))
            unseen = release.sql("FROM spliced ANTI JOIN predictions USING (name_key) ORDER BY md5(name_key)").pl()
            families = release.sql(
                f"""SELECT word FROM _na_words WHERE regexp_full_match(word, '{_WORD}')
                    ORDER BY family_odds DESC, md5(word) LIMIT {FAMILY_NAMES}"""
            ).pl()["word"]
        self.given = pl.concat([known, unseen["name_key"].head(unseen_count)]).shuffle(seed).str.to_titlecase()
        self._families = families.shuffle(seed).str.to_titlecase()

    def _spliced(self, names: pl.Series) -> pl.Series:
        heads, tails = (names.gather(self._rng.permutation(len(names))) for _ in range(2))
        return (heads.str.head(4) + tails.str.tail(4)).unique()

    def rows(self, count: int, first: int = 0) -> pl.DataFrame:
        ids = np.arange(first, first + count)
        rounds, given = np.divmod(ids, len(self.given))
        family = (given * 7919 + rounds) % len(self._families)
        people = {
            "id": ids,
            "name": self.given.gather(given) + " " + self._families.gather(family),
            "country": pl.Series(COUNTRIES).gather(self._rng.integers(len(COUNTRIES), size=count)),
            "year": self._rng.integers(2000, 2025, size=count),
        }
        return pl.DataFrame(people)[self._rng.permutation(count)]

    def write_csv(self, path: Path, count: int) -> Path:
        with path.open("wb") as file:
            for first in range(0, count, _CHUNK):
                self.rows(min(_CHUNK, count - first), first).write_csv(file, include_header=not first)
        return path
