"""Names that show that their file is not in the encoding that was assumed for it."""

from collections.abc import Iterable

import polars as pl

from nameatlas.warehouse.formats.table import TableStream
from nameatlas.warehouse.formats.text import NAME_IT

# What other encodings' letters become in Windows-1252, where no Western European name would have them.
_SIGNS = (
    # Other scripts: words without a plain letter.
    r"[À-ÿ]{4}|(?:^|\s)[^\x00-\x7F\s]{2,}(?:\s|$)",
    # Japanese, Polish and stray UTF-8: symbols among the letters.
    r"\pL[¡-¦¨¬¯±³µ¶¸¹¼-¿×÷ƒ†‡‰]|[¡-¬¯±³µ¶¸-º¼-¿×÷ƒ†‡‰]\pL|[¡-¿]{2}|[ÂÃÄÅÐÑ][^\x00-\x7F\pL]",
    # The rest give letters in impossible places. Czech, Slovak, Slovene and Croatian: č ć ě ř ů.
    r"[aeoáíý]è|[Èè][aeiouáíýk]|iè\b|iæ\b|\pLì(?:[a-mo-z]|n[^h])|[Øø][íáì]|[a-z]ù[a-mo-z]",
    # Polish ę ń ś, Hungarian ő ű, Romanian ă ș ț and Latvian ī ņ š ū.
    r"ê[bdgk]|ñ[cs]|[Œœ][clmnw]|õ\b|õ[drz]i|ûc|ã[bcdglrt]|[aeiou]º|Þî|òð|î[dsj]|ûr[ai-z]",
    # Turkish ğ ı İ ş.
    r"[a-zâî]þ(?:[^óorvj]|$)|[ÞÝ][abel]|[Yy]ý|ý[cçkz]\b|[dl]ýn|að[lr]a|[Ddo]oð[au]|oðl",
)
# A long list of sound names may hold a stray symbol.
_TOLERATED_SHARE = 0.05


def refuse_garbled(table: TableStream, columns: Iterable[pl.Series]) -> None:
    """Looks at these columns of the table, if its encoding was assumed."""
    if not table.assumption:
        return
    for column in (each.alias("name") for each in columns if each.dtype == pl.String):
        accented = column.filter(column.str.contains(r"[^\x00-\x7F]"))
        garbled = accented.filter(accented.str.contains("|".join(_SIGNS)))
        if len(garbled) > _TOLERATED_SHARE * len(accented):
            cause = f"its names look garbled, such as {garbled[0][:40]!r}: {table.assumption}"
            raise ValueError(f"{cause}. Mend that line, or {NAME_IT}")
