"""Finding a name from what someone typed."""

import numpy as np
from anyascii import anyascii
from rapidfuzz import fuzz, process

from nameatlas.models.ranker.space import NameSpace
from nameatlas.warehouse.errors import NameAtlasError
from nameatlas.warehouse.names.normalisation import name_keys

LONGEST_TEXT = 60
LEAST_LIKENESS = 60  # of 100


def typed_key(text: str) -> str:
    if not isinstance(text, str) or len(text) > LONGEST_TEXT:
        raise NameAtlasError(f"a name is text of at most {LONGEST_TEXT} characters")
    return name_keys([anyascii(text)]).item()


def search(space: NameSpace, text: str, count: int = 8) -> list[str]:
    """The name itself, then common names that start so, then the nearest spellings."""
    if not (key := typed_key(text)):
        return []
    exact = [space.rows[key]] if key in space.rows else []
    longer = space.keys.str.starts_with(key).arg_true().head(count // 2)
    alike = process.extract(key, space.rows.keys(), scorer=fuzz.ratio, limit=count, score_cutoff=LEAST_LIKENESS)
    rows = dict.fromkeys([*exact, *longer, *(row for _, _, row in alike)])
    return space.named(np.array(list(rows)[:count], int))
