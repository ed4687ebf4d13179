"""Scores with a known truth behind them, given straight to the release's estimator, and then the command."""

import numpy as np
import polars as pl
import pytest
from support.mirror import FEMALE_NAME, MALE_NAME, UNISEX_NAME

import nameatlas

CLEAR, MURKY = 7.0, 1.5  # the mean log odds in favour of a bearer's own sex


def planted(groups, size, share, strength, shift=0.0):
    """Normal log odds whose variance is twice their mean are calibrated at even odds."""
    rng, rows = np.random.default_rng(0), np.arange(groups * size)
    women = rng.random(len(rows)) < share
    log_odds = rng.normal(np.where(women, -strength, strength), np.sqrt(2 * strength)) + shift
    maleness = (1 / (1 + np.exp(-log_odds))).clip(1e-4, 1 - 1e-4)
    people = pl.DataFrame({"_na_group": rows // size, "given_name": rows, "maleness": maleness, "woman": women})
    return people.with_columns(country_code=pl.lit(None, pl.String))


@pytest.fixture
def estimate(released):
    def run(people):
        with nameatlas.connect() as connection:
            connection.register("people", people)
            found = connection.sql("FROM _na_share('people')").pl()
        return found.join(people.group_by("_na_group").agg(true=pl.col("woman").mean()), on="_na_group")

    return run


def coverage(found):
    return found["true"].is_between(found["female_share_low"], found["female_share_high"]).mean()


def width(found):
    return (found["female_share_high"] - found["female_share_low"]).mean()


@pytest.mark.parametrize("share", [0, 0.1, 0.5, 1])
@pytest.mark.parametrize(("groups", "size", "error", "widest"), [(300, 30, 0.03, 0.2), (40, 2000, 0.005, 0.045)])
def test_a_planted_share_is_found(estimate, share, groups, size, error, widest):
    found = estimate(planted(groups, size, share, CLEAR))
    assert (found["female_share"] - found["true"]).abs().mean() < error
    assert coverage(found) >= 0.95 and width(found) < widest
    assert found["female_share"].is_between(found["female_share_low"], found["female_share_high"]).all()


def test_murky_names_do_not_pull_the_share_toward_a_half(estimate):
    people = planted(1, 200_000, 0.1, MURKY)
    assert 1 - people["maleness"].mean() > 0.25
    assert estimate(people)["female_share"].item() == pytest.approx(0.1, abs=0.005)


def test_the_interval_allows_for_scores_that_lean_one_way(estimate):
    found = estimate(planted(10, 20_000, 0.3, MURKY, shift=0.3))
    assert (found["true"] - found["female_share"]).min() > 0.04
    assert coverage(found) == 1


def test_errors_of_different_cultures_partly_cancel(estimate):
    people = planted(1, 20_000, 0.3, MURKY)
    one, neighbours, apart = (
        width(estimate(people.with_columns(country_code=np.resize(codes, len(people)))))
        for codes in (["US"], ["US", "GB", "AU", "CA"], ["US", "JP", "FI", "IN"])
    )
    assert one == neighbours == width(estimate(people))
    assert apart == pytest.approx(one / 2, rel=0.15)


def test_a_culture_with_murky_names_keeps_its_own_mix(estimate):
    clear = planted(1, 80_000, 0.2, CLEAR).with_columns(country_code=pl.lit("US"))
    murky = planted(1, 20_000, 0.6, MURKY).with_columns(pl.col("given_name") + len(clear), country_code=pl.lit("CN"))
    people = pl.concat([clear, murky])
    assert estimate(people)["female_share"].item() == pytest.approx(0.28, abs=0.005)
    assert estimate(people.with_columns(country_code=pl.lit("US")))["female_share"].item() < 0.26


def test_one_name_repeated_is_no_proof(estimate):
    found = estimate(planted(1, 500, 0.7, CLEAR).with_columns(given_name=0, maleness=0.3))
    assert found["female_share"].item() == pytest.approx(0.7, abs=0.01) and width(found) > 0.5


def test_rows_without_a_score_widen_the_interval(estimate):
    people = planted(200, 100, 0.3, CLEAR)
    found = estimate(people.with_columns(pl.when(pl.col("given_name") % 5 == 0).then("maleness")))
    assert found["scored"].unique().item() == 20
    assert coverage(found) >= 0.9 and width(found) > 3 * width(estimate(people))


def test_very_many_groups_each_get_a_row(estimate):
    assert estimate(planted(20_000, 2, 0.3, CLEAR))["female_share"].count() == 20_000


def test_the_command_groups_sorts_and_leaves_no_row_out(run):
    rows = [(FEMALE_NAME, "10")] * 30 + [(MALE_NAME, " 9"), (MALE_NAME, "9")] * 15 + [("J.", "x"), (UNISEX_NAME, "")]
    content = "name,rows\n" + "".join(f"{name},{group}\n" for name, group in rows)
    result = run("share", "-", "--by", "rows", stdin=content.encode())
    assert result.column("rows") == ["9", "10", "x", ""]
    assert (result.column("rows_1"), result.column("scored")) == (["30", "30", "1", "1"], ["30", "30", "0", "1"])
    assert "No usable name in 1 of 62 rows" in result.err
    men, women, nobody, _ = result.column("female_share")
    assert float(men) < 0.05 and float(women) > 0.95 and nobody == ""


def test_a_list_without_rows_has_no_share(run):
    assert "no rows" in run("share", "-", stdin=b"name\n").err


@pytest.mark.parametrize(
    ("names", "cause"),
    [([MALE_NAME, "J.", "12"], "too few rows"), (["Garden hose", "Hammer", "Paint brush"], "not given names")],
)
def test_a_share_is_refused_with_the_cause(run, names, cause):
    result = run("share", "-", stdin="\n".join(["name", *names]).encode())
    assert (result.status, result.out) == (1, "") and cause in result.err
    with pytest.raises(nameatlas.NameAtlasError, match=cause):
        nameatlas.share(pl.DataFrame({"name": names}))


def test_names_that_the_release_does_not_know_still_have_a_share(run):
    assert run("share", "-", stdin=b"name\nWorawut Kaewpang\nSupaporn Wongsa\nNatthida Srisuk\n").status == 0
