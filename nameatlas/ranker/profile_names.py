"""What a profile may be called, and which one a typed name means."""

import unicodedata
from collections.abc import Collection

from nameatlas.warehouse.errors import NameAtlasError

LONGEST_PROFILE = 60


def checked_profile(name: str) -> str:
    if not (isinstance(name, str) and 0 < len(name.strip()) <= LONGEST_PROFILE and name.isprintable()):
        raise NameAtlasError(f"a profile's name is 1 to {LONGEST_PROFILE} printable characters")
    return name.strip()


def caseless(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def profile_meant(name: str, profiles: Collection[str]) -> str:
    """One of `profiles`, whatever the case, or else a new one. A file of format 1 may hold both Sam and sam."""
    name = checked_profile(name)
    alike = [profile for profile in profiles if caseless(profile) == caseless(name)]
    if name in alike or not alike:
        return name
    if len(alike) > 1:
        raise NameAtlasError(f"“{name}” could be the profile “{'” or “'.join(alike)}”: write it as one of those")
    return alike[0]
