"""The names as the ranker sees them: a sixth of the size of their features, and quick to scan."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from anyascii import anyascii
from scipy import sparse

from nameatlas.models.features.axes import Axes
from nameatlas.warehouse.names.normalisation import name_keys
from nameatlas.warehouse.tables.features import COUNTRIES, COUNTRY_SHARES, EMBEDDING, FEMALE_SHARE, MALE_SHARE

AXES = 96
AXES_SAMPLE = 10_000  # the commonest names, from which the axes are found
SHARES_WEIGHT = 0.7  # of sex and country beside the embedding, in judging how alike two names are
_SEPARATORS = re.compile(r"[\s'`.-]")


@dataclass(frozen=True, eq=False)
class NameSpace:
    """Row numbers follow popularity. They hold for this release only, so they are never stored."""

    names: pl.Series
    axes: np.ndarray
    shares: sparse.csr_array

    @classmethod
    def build(cls, sample: pl.DataFrame, batches: Iterable[pl.DataFrame]) -> "NameSpace":
        """From rows of `name_features`, in any order. Only one batch is ever held at full width."""
        fitted = Axes.fit(sample.sort("popularity_rank")["features"].to_numpy()[:, EMBEDDING], AXES)
        names, ranks, axes, shares = [], [], [], []
        for batch in batches:
            features = batch["features"].to_numpy()
            names += batch["name"].to_list()  # copied, because a column from Arrow keeps its whole batch alive
            ranks += batch["popularity_rank"].to_list()
            axes.append(fitted.project(features[:, EMBEDDING]))
            shares.append(sparse.csr_array(features[:, : EMBEDDING.start]))
        order = np.argsort(ranks)
        return cls(
            pl.Series("name", names).gather(order), np.concatenate(axes)[order], sparse.vstack(shares, "csr")[order]
        )

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def keys(self) -> pl.Series:
        return name_keys(self.names)

    @cached_property
    def letters(self) -> pl.Series:
        return pl.Series([plain_letters(name) for name in self.names], dtype=pl.String)

    @cached_property
    def rows(self) -> dict[str, int]:
        """By `name_key`."""
        return {key: row for row, key in enumerate(self.keys)}

    def nearest_row(self, name: str) -> int | None:
        """The name's own row, or else that of the commonest name with the same letters: Joao is João."""
        row = self.rows.get(name.lower())
        return self._rows_by_letters.get(plain_letters(name)) if row is None else row

    @cached_property
    def _rows_by_letters(self) -> dict[str, int]:
        return dict(zip(self.letters.reverse(), reversed(range(len(self))), strict=True))

    def named(self, rows: np.ndarray) -> list[str]:
        return self.names.gather(rows).to_list()

    def share(self, column: int) -> np.ndarray:
        return self.shares[:, [column]].toarray().ravel()

    def outlines(self, rows: np.ndarray) -> np.ndarray:
        """Unit vectors whose cosine says how alike two names are in sex, country and embedding together."""
        joined = np.hstack([self.axes[rows], SHARES_WEIGHT * (self.shares[rows].toarray() - self._mean_shares)])
        return joined / np.linalg.norm(joined, axis=1, keepdims=True).clip(1e-12)

    @cached_property
    def _mean_shares(self) -> np.ndarray:
        return self.shares.mean(axis=0).astype(np.float32)

    @cached_property
    def traits(self) -> "Traits":
        """Plain reasons to like a name. Each factor is how much such a reason is expected to matter."""
        countries = self.shares[:, COUNTRY_SHARES]
        length = (self.letters.str.len_chars().to_numpy().clip(0, 12).astype(np.float32) - 6) / 2
        blocks = [
            (0.8, _column("sex", self.share(MALE_SHARE) - self.share(FEMALE_SHARE))),
            (0.3, _column("length", length)),
            (1.8, Traits([f"country {code}" for code in COUNTRIES], countries)),
            (1.3, Traits([f"some in {code}" for code in COUNTRIES], countries.sqrt())),
            (0.6, _categories("starts", self.letters.str.head(1))),
            (1.0, _categories("ends", self.letters.str.tail(1))),
            (1.2, _categories("ends in two", self.letters.str.tail(2))),
            (0.5, _categories("ends in three", self.letters.str.tail(3))),
        ]
        values = sparse.hstack([factor * block.values for factor, block in blocks], "csr", np.float32)
        return Traits([label for _, block in blocks for label in block.labels], values)


def plain_letters(name: str) -> str:
    """In lower-case ASCII, without spaces, hyphens and apostrophes."""
    return _SEPARATORS.sub("", anyascii(name).lower())


@dataclass(frozen=True)
class Traits:
    labels: list[str]
    values: sparse.csr_array


def _column(label: str, values: np.ndarray) -> Traits:
    return Traits([label], sparse.csr_array(values[:, None]))


def _categories(label: str, values: pl.Series) -> Traits:
    columns = (values.rank("dense") - 1).to_numpy().astype(np.int32)
    ones = sparse.csr_array((np.ones(len(values), np.float32), columns, np.arange(len(values) + 1, dtype=np.int32)))
    return Traits([f"{label} {value}" for value in values.unique().sort()], ones)
