"""Turning a column of text into sexes and numbers. A value that fits nothing is an error, never a silent NULL."""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl


class WrongValuesError(ValueError):
    """Its message quotes some of them. `unquoted` only says where they are."""

    def __init__(self, text: pl.Series, wrong: pl.Series, expected: str) -> None:
        examples = ", ".join(repr(value or "") for value in text.filter(wrong).unique(maintain_order=True).head(3))
        rule, count = f"the column {text.name!r} should hold {expected}", f"in {wrong.sum():,} rows"
        super().__init__(f"{rule}, but has {examples} {count}")
        self.column = text.name
        self.unquoted = f"{rule}, but doesn't {count}, from row {wrong.arg_true()[0] + 1:,} of the data"


def refuse_values(text: pl.Series, wrong: pl.Series, expected: str) -> None:
    if wrong.any():
        raise WrongValuesError(text, wrong, expected)


def sexes(text: pl.Series, words: Mapping[str, str]) -> pl.Series:
    lower_case = {word.lower(): sex for word, sex in words.items()}
    cells = text.fill_null("").str.strip_chars().str.to_lowercase()
    parsed = cells.replace_strict(lower_case, default=None, return_dtype=pl.String)
    refuse_values(text, parsed.is_null(), f"a sex ({', '.join(filter(None, words))})")
    return parsed


def numbers(text: pl.Series, dtype: Any, blanks: Sequence[str] = ()) -> pl.Series:
    """`blanks` are the marks that stand for no figure."""
    cells = text.fill_null("").str.strip_chars()
    parsed = cells.cast(dtype, strict=False)
    wrong = (parsed.is_null() & ~cells.is_in(list(blanks))) | (parsed < 0).fill_null(False)
    refuse_values(text, wrong, "whole numbers from 0" if dtype.is_integer() else "numbers from 0")
    return parsed
