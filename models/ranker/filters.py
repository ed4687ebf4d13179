"""Narrowing the names that a profile is shown."""

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from nameatlas.models.ranker.space import NameSpace
from nameatlas.warehouse.tables.features import COUNTRIES, COUNTRY_SHARES, FEMALE_SHARE, MALE_SHARE
from nameatlas.warehouse.tables.predictions import MALE_FROM

COUNTRY_SHARE = 0.05


def _known_country(code: str) -> str:
    if code.upper() not in COUNTRIES:
        raise ValueError(f"use one of {' '.join(COUNTRIES)}")
    return code.upper()


class Filters(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    sex: Literal["female", "male", "unisex"] | None = None
    country: Annotated[str, AfterValidator(_known_country)] | None = None
    initial: Annotated[str, StringConstraints(pattern="^[A-Za-z]$", to_upper=True)] | None = None
    min_length: int | None = Field(None, ge=1, le=99)
    max_length: int | None = Field(None, ge=1, le=99)

    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_none=True)

    def rows(self, space: NameSpace) -> np.ndarray:
        lengths = space.keys.str.len_bytes().to_numpy()
        passes = (lengths >= (self.min_length or 0)) & (lengths <= (self.max_length or np.inf))
        if self.sex:
            passes &= _sexes(space)[self.sex]
        if self.country:
            passes &= space.share(COUNTRY_SHARES.start + COUNTRIES.index(self.country)) >= COUNTRY_SHARE
        if self.initial:
            passes &= space.keys.str.starts_with(self.initial.lower()).to_numpy()
        return np.flatnonzero(passes)


def _sexes(space: NameSpace) -> dict[str, np.ndarray]:
    male, female = space.share(MALE_SHARE), space.share(FEMALE_SHARE)
    unisex = (male + female > 0) & (np.maximum(male, female) < MALE_FROM)
    return {"male": male >= MALE_FROM, "female": female >= MALE_FROM, "unisex": unisex}
