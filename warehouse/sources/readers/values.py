"""Turning a column of text into sexes and numbers. A value that fits nothing is an error, never a silent NULL."""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl


def refuse_values(text: pl.Series, wrong: pl.Series, expected: str) -> None:
    if wrong.any():
        examples = ", ".join(repr(value or "") for value in text.filter(wrong).unique(maintain_order=True).head(3))
        raise ValueError(f"the column {text.name!r} should hold {expected}, but has {examples} in {wrong.sum():,} rows")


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
