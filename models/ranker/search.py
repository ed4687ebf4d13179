"""Finding a name from what someone typed."""

import numpy as np
from rapidfuzz import fuzz, process

from nameatlas.models.ranker.space import NameSpace, plain_letters
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.names.normalisation import name_keys

LONGEST_TEXT = 60
LEAST_LIKENESS = 60  # of 100


def typed_row(space: NameSpace, text: str, *, exact: bool) -> int | None:
    """Case never matters. Accents and hyphens do if `exact`, and otherwise only where both spellings are there."""
    _check(text)
    key = name_keys([text]).item()
    return space.rows.get(key) if exact else space.nearest_row(key)


def search(space: NameSpace, text: str, count: int = 8) -> list[str]:
    """The name itself and its other accents, then common names that start so, then the nearest spellings."""
    itself = typed_row(space, text, exact=True)
    if not (letters := plain_letters(text)):
        return []
    same_letters = (space.letters == letters).arg_true()
    longer = space.letters.str.starts_with(letters).arg_true().head(count // 2)
    alike = process.extract(
        letters, space.letters.to_list(), scorer=fuzz.ratio, limit=count, score_cutoff=LEAST_LIKENESS
    )
    found = dict.fromkeys([itself, *same_letters, *longer, *(row for _, _, row in alike)])
    return space.named(np.array([row for row in found if row is not None][:count], int))


def _check(text: str) -> None:
    if not isinstance(text, str) or len(text) > LONGEST_TEXT:
        raise NameAtlasError(f"a name is text of at most {LONGEST_TEXT} characters")
