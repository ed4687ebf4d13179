"""Narrowing the names that a profile is shown."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from nameatlas.models.ranker.space import NameSpace
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.names.normalisation import name_keys
from nameatlas.warehouse.tables.features import COUNTRIES, COUNTRY_SHARES, FEMALE_SHARE, MALE_SHARE
from nameatlas.warehouse.tables.predictions import MALE_FROM

COUNTRY_SHARE = 0.05
_Country = Annotated[str, StringConstraints(pattern=f"^(?i:{'|'.join(COUNTRIES)})$", to_upper=True)]
_Letter = Annotated[str, StringConstraints(pattern=r"^\p{L}$"), AfterValidator(lambda letter: letter.upper()[0])]
_RULES = {
    "sex": "the sex must be female, male or unisex",
    "country": f"the country must be one of {' '.join(COUNTRIES)}",
    "initial": "the initial must be one letter",
    "min_length": "the least number of letters must be a whole number from 1 to 99",
    "max_length": "the greatest number of letters must be a whole number from 1 to 99",
}


class Filters(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    sex: Literal["female", "male", "unisex"] | None = None
    country: _Country | None = None
    initial: _Letter | None = None
    min_length: int | None = Field(None, ge=1, le=99)
    max_length: int | None = Field(None, ge=1, le=99)

    @classmethod
    def checked(cls, wanted: Mapping[str, Any]) -> "Filters":
        try:
            return cls(**wanted)
        except ValidationError as error:
            field = str(error.errors()[0]["loc"][0])
            rule = _RULES.get(field, f"the filters are {', '.join(_RULES)}")
            raise NameAtlasError(f"can't filter by {wanted[field] if field in _RULES else field}: {rule}") from error

    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_none=True)

    def rows(self, space: NameSpace) -> np.ndarray:
        lengths = space.keys.str.count_matches(r"\p{L}").to_numpy()
        passes = (lengths >= (self.min_length or 0)) & (lengths <= (self.max_length or np.inf))
        if self.sex:
            passes &= _sexes(space)[self.sex]
        if self.country:
            passes &= space.share(COUNTRY_SHARES.start + COUNTRIES.index(self.country)) >= COUNTRY_SHARE
        if self.initial:
            spellings = space.letters if self.initial.isascii() else space.keys  # E keeps Émile, but É not Emil
            passes &= spellings.str.starts_with(name_keys([self.initial]).item()).to_numpy()
        return np.flatnonzero(passes)


def _sexes(space: NameSpace) -> dict[str, np.ndarray]:
    male, female = space.share(MALE_SHARE), space.share(FEMALE_SHARE)
    unisex = (male + female > 0) & (np.maximum(male, female) < MALE_FROM)
    return {"male": male >= MALE_FROM, "female": female >= MALE_FROM, "unisex": unisex}
