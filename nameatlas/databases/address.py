"""A connection's URL, which may hold a password that no message must repeat."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from nameatlas.warehouse.errors import NameAtlasError

_VARIABLE = re.compile(r"\$\{(\w+)\}")
_VARIABLE_AS_PASSWORD = re.compile(r"(?<=:)\$\{(\w+)\}(?=@)|(?<=password=)\$\{(\w+)\}")
# Stricter than the drivers, which quote pieces of a URL that they can't parse.
_URL = re.compile(
    r"""(?!.*%(?![0-9A-Fa-f]{2}))
        (?P<scheme>[a-z]+)(?:\+\w+)?://
        (?P<rest>(?:[^:@/?]*(?::(?P<password>[^@/?]*))?@)? [^@?]* (?:\?\w+=[^&=@]*(?:&\w+=[^&=@]*)*)?)""",
    re.VERBOSE,
)
_SECRET_PARAMETER = re.compile(r"[?&]\w*(?:pass|secret|token|key)\w*=([^&]+)", re.IGNORECASE)


@dataclass(frozen=True)
class Address:
    scheme: str  # without the `+driver` of an SQLAlchemy URL
    rest: str = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)

    @classmethod
    def parse(cls, connection: str) -> "Address":
        """Each `${VARIABLE}` is read from the environment."""
        url = _VARIABLE_AS_PASSWORD.sub(lambda found: quote(_value(found[1] or found[2]), safe=""), connection)
        if not (parts := _URL.fullmatch(_VARIABLE.sub(lambda found: _value(found[1]), url).strip())):
            raise NameAtlasError(
                "`connection` is not a URL such as postgresql://user:${PASSWORD}@host/database. "
                "Percent-encode any @, /, ?, &, = or % in a user name or password that is written out"
            )
        written = filter(None, [parts["password"], *_SECRET_PARAMETER.findall(parts["rest"])])
        return cls(parts["scheme"], parts["rest"], tuple(form for each in written for form in (each, unquote(each))))

    def without_secrets(self, text: str) -> str:
        for secret in sorted(self.secrets, key=len, reverse=True):
            text = text.replace(secret, "***")
        return text


def _value(variable: str) -> str:
    if not (value := os.environ.get(variable)):
        raise NameAtlasError(f"`connection` needs the environment variable {variable}, which is not set")
    return value
