"""Finding the columns that hold people's names: by their headings and, where those leave doubt, their contents."""

import re
from collections.abc import Sequence

from nameatlas.scoring.country_columns import holds_countries
from nameatlas.scoring.known_headings import headed, matching, qualified_given_names
from nameatlas.scoring.sample import Holds, Sample, is_english, mostly
from nameatlas.warehouse.formats.headings import listed

Roles = dict[str, str | None]

_CHOOSE = "with --name or --given (name= or given= in Python)"
_SALUTATION = re.compile(r"(?:\w+\.\s*)*\w+\.?")
_TWO_CAPITALISED_WORDS = re.compile(r"[^\W\d_a-z][^\W\d_]+,? [^\W\d_a-z][^\W\d_]+")
_VALUE = re.compile(r"^\d|@")
_MOST_COLUMNS_JUDGED = 60


def name_columns(sample: Sample, free: Sequence[str], family: str | None, whole_only: bool) -> Roles:
    """Among the `free` columns. `family` is a column of family names that the user chose."""
    if {"person", "person_position"} <= set(free) and not whole_only:
        return {"name": "person"}
    if "perceived_gender" in free and headed(free, "full_name", "name", "person"):
        free = [column for column in free if column != "given_name"]  # from an earlier run
    if whole_only:
        return {"name": _first(sample, headed(free, "full_name", "name")) or _by_contents(sample, free).get("name")}
    qualifier = ("", "") if headed(free, "full_name", "name", "given") else _qualifier(sample, free)
    found = {
        kind: _first(sample, headed(free, kind, qualifier=qualifier))
        for kind in ("full_name", "name", "given", "family", "family_beside_given", "middle")
    }
    roles = _by_headings(sample, free, found | ({"family": family} if family else {})) or _by_contents(sample, free)
    if roles.get("given"):
        roles["family"] = roles.get("family") or found["family"] or found["family_beside_given"]
        roles["middle"] = found["middle"]
    # A title is as often that of a paper or a job.
    titles = headed(free, "title", qualifier=qualifier)
    roles["title"] = next((each for each in titles if mostly(map(_SALUTATION.fullmatch, sample.filled(each)))), None)
    return roles


def _first(sample: Sample, columns: Sequence[str]) -> str | None:
    """The first that holds words, if any does."""
    return next(filter(sample.is_wordy, columns), columns[0] if columns else None)


def _qualifier(sample: Sample, free: Sequence[str]) -> tuple[str, str]:
    found = qualified_given_names(_about_the_person(sample, free))
    if len(found) > 1:
        raise _undecided(list(found))
    return next(iter(found.values()), ("", ""))


def _by_headings(sample: Sample, free: Sequence[str], found: Roles) -> Roles | None:
    """A bare "name" is the whole name, or the half that its neighbour doesn't hold, or beside both halves the firm."""
    whole, name, given, family = (found[kind] for kind in ("full_name", "name", "given", "family"))
    if name and given:
        if _includes(sample, name, given):
            whole = whole or name
        elif not (family or sample.has_several_words(name)):
            family = name
    elif name and family and not _includes(sample, name, family):
        given = name
    elif name and not whole:
        if sample.filled(name) and not sample.is_wordy(name):
            return None  # "Nombre" is a number in French
        given = _given_beside(sample, free, name)
        whole, family = (None, name) if given else (name, None)
    if given:
        return {"name": whole, "given": given, "family": family}
    return {"name": whole} if whole else None


def _includes(sample: Sample, whole: str, part: str) -> bool:
    if pairs := sample.pairs(whole, part):
        return mostly(piece.split()[0] in name for name, piece in pairs)
    return sample.has_several_words(whole)


def _given_beside(sample: Sample, free: Sequence[str], name: str) -> str | None:
    """The given names under a heading that is not known, where the column `name` turns out to hold family names."""
    neighbours = [] if sample.has_several_words(name) else _neighbours(sample, free, name)
    if not neighbours:
        return None
    given = [each for each, like in sample.likenesses([name, *neighbours]).items() if like.holds is Holds.GIVEN_NAMES]
    return given[0] if given and name not in given else None


def _neighbours(sample: Sample, free: Sequence[str], column: str) -> list[str]:
    at = free.index(column)
    beside = _about_the_person(sample, [*free[max(0, at - 1) : at], *free[at + 1 : at + 2]])
    return [each for each in beside if sample.is_varied(each) and not headed([each], "country", "middle", "title")]


def _by_contents(sample: Sample, free: Sequence[str]) -> Roles:
    persons = headed(free, "person")
    if len(persons) == 1 and sample.has_several_words(persons[0]):
        return {"name": persons[0]}
    taken = set(headed(free, "family", "middle", "title", "country"))
    others = _about_the_person(sample, [column for column in free if column not in taken])
    candidates = [*persons, *filter(sample.is_mostly_filled, others)][:_MOST_COLUMNS_JUDGED]
    holds = {column: likeness.holds for column, likeness in sample.likenesses(candidates).items()}
    names = [column for column, kind in holds.items() if kind in (Holds.WHOLE_NAMES, Holds.GIVEN_NAMES)]
    names = [column for column in names if column in persons] or names
    if len(names) > 1:
        raise _undecided(names)
    if not names:
        return {"name": _first(sample, headed(free, "name", "person"))}
    if (column := names[0]) not in persons:
        _refuse_data_as_heading(sample, column, holds[column])
    if holds[column] is Holds.WHOLE_NAMES or column in persons:
        return {"name": column}
    families = (each for each in _neighbours(sample, free, column) if holds.get(each) is Holds.FAMILY_NAMES)
    return {"given": column, "family": next((each for each in families if not holds_countries(sample, each)), None)}


def _about_the_person(sample: Sample, columns: Sequence[str]) -> list[str]:
    excluded = set(matching(columns, "not_the_person"))
    return [column for column in columns if column not in excluded and sample.is_wordy(column)]


def _refuse_data_as_heading(sample: Sample, column: str, holds: Holds) -> None:
    is_known_name = sample.likenesses_of({column: [column]})[column].holds is holds
    could_be_a_row = len(sample.columns) == 1 or any(map(_VALUE.search, sample.columns))
    if is_known_name or (could_be_a_row and _TWO_CAPITALISED_WORDS.fullmatch(column) and not is_english(column)):
        raise ValueError(
            f"its first row looks like a person, {column!r}, not like headings: use --no-header, "
            f"or choose that column {_CHOOSE}"
        )


def _undecided(columns: Sequence[str]) -> ValueError:
    return ValueError(f"several columns hold people's names: choose one of {listed(columns)} {_CHOOSE}")


def none_found(columns: Sequence[str]) -> ValueError:
    return ValueError(
        f"no column is known to hold people's names: choose one of {listed(columns)} {_CHOOSE}, "
        "or use --no-header if the first row is not one of headings"
    )
