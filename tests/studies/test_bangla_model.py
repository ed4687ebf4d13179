import numpy as np
import polars as pl
import pytest
from scipy.special import expit

from nameatlas.models.bangla.classifier import Classifier
from nameatlas.models.bangla.clues import word_clues
from nameatlas.models.bangla.evaluation import fold_metrics, fold_splits, paper_metrics
from nameatlas.models.bangla.labelled import labelled_names
from nameatlas.models.bangla.scores import scored_without_each_fold
from nameatlas.models.bangla.sounds import bangla_sound, latin_sound, outline
from nameatlas.models.bangla.witnesses import statements_of, witnesses
from nameatlas.warehouse.errors import MissingInputError
from nameatlas.warehouse.names.normalisation import engine
from nameatlas.warehouse.tables.evidence import GIVEN_NAME_SPREAD


@pytest.fixture(scope="module")
def labelled(bangla_list):
    return labelled_names(bangla_list, seed=0)


def heard(statements, hidden=()):
    """Witnesses from `(name_key, source_id, male_share)` rows of Indian lists."""
    totals = pl.DataFrame(statements, ["name_key", "source_id", "male_share"], orient="row")
    statements = statements_of(
        totals.lazy().with_columns(kind=pl.lit("label"), country_code=pl.lit("IN"), people=pl.lit(0.0)),
        totals.lazy().select("name_key", held_out=pl.col("name_key") == "arya"),
        pl.LazyFrame(schema=GIVEN_NAME_SPREAD.schema),
    )
    return witnesses(statements, pl.Series(hidden, dtype=pl.String))


@pytest.mark.parametrize(
    ("bangla", "spellings"),
    [
        ("ফারুক", ["faruk", "farooq"]),
        ("সাদিয়া", ["sadia", "sadiya", "sadiyah"]),
        ("রহিম", ["rahim", "raheem", "rohim"]),
        ("আসমা", ["asma"]),
        ("জয়ন্তী", ["jayanti", "joyonti"]),
        ("শান্ত", ["shanto"]),
    ],
)
def test_a_bangla_name_meets_its_latin_spellings(bangla, spellings):
    key = engine().execute("SELECT name_key(?)", [bangla]).fetchall()[0][0]
    latin = pl.select(outline(latin_sound(pl.lit(pl.Series(spellings))))).to_series()
    assert set(latin) == {pl.select(outline(bangla_sound(pl.lit(key)))).item()}


def test_the_ending_that_tells_the_sexes_apart_is_kept():
    sounds = pl.select(outline(bangla_sound(pl.lit(pl.Series(["শান্ত", "শান্তা", "আমির", "আমিরা"]))))).to_series()
    assert sounds.n_unique() == 4


def test_the_splits_are_the_papers(bangla_list, labelled):
    assert dict(labelled["split"].value_counts().rows()) == {"train": 1643, "validation": 183, "test": 204}
    last = [bangla_list.filter(sex=sex)["name"].tail(count) for sex, count in (("M", 103), ("F", 101))]
    assert set(labelled.filter(split="test")["name_key"]) == set(pl.concat(last))
    assert labelled.filter(split="validation")["male"].sum() == 93


def test_another_seed_draws_other_validation_names_and_the_same_test_names(bangla_list, labelled):
    other = labelled_names(bangla_list, seed=1)
    assert other.filter(split="test").equals(labelled.filter(split="test"))
    assert not other.filter(split="validation").equals(labelled.filter(split="validation"))


def test_a_list_too_short_to_learn_from_is_left_out(bangla_list):
    with pytest.raises(MissingInputError, match="too few"):
        labelled_names(bangla_list.head(30), seed=0)


def test_tested_and_held_out_names_are_hidden_in_every_source():
    statements = [("কামাল", "web", 1.0), ("kamal", "web", 1.0), ("arya", "web", 1.0), ("মিতা", "bd_bangla", 0.0)]
    assert sorted(heard([*statements, ("rita", "web", 0.0)])["sound"]) == ["kamal", "kamal", "rita"]
    assert heard([*statements, ("rita", "web", 0.0)], hidden=["কামাল"])["sound"].to_list() == ["rita"]


def test_a_latin_name_lends_its_sex_to_the_bangla_one_that_sounds_like_it():
    said = heard([("farooq", "web", 1.0), ("nusrat", "web", 0.0)])
    clues = dict(word_clues(pl.Series(["ফারুক", "নুসরাত", "কামাল"]), said).select("word", "indian_lists_outline").rows())
    assert clues["ফারুক"] > clues["কামাল"] == 0 > clues["নুসরাত"]


def test_a_tested_names_own_label_cannot_change_its_score(labelled):
    few = labelled.filter(pl.col("fold") < 3)
    flipped = few.with_columns(male=pl.when(pl.col("fold") == 0).then(1 - pl.col("male")).otherwise("male"))
    classifier = Classifier(few["name_key"], None)
    first, second = (scored_without_each_fold(classifier, each, few["name_key"]) for each in (few, flipped))
    assert first.filter(fold=0).equals(second.filter(fold=0))
    assert not first.filter(fold=1).equals(second.filter(fold=1))
    assert set(first.filter(fold=0)["name_key"]).isdisjoint(few.filter(fold=0)["name_key"])


def test_a_given_name_is_in_one_fold_and_is_not_taught_as_another_names_second_word(bangla_list):
    names = bangla_list["name"]
    longer = bangla_list.head(300).with_columns(name=names[0] + " " + pl.col("name"))
    labelled = labelled_names(pl.concat([bangla_list.head(300), longer]), seed=0)
    assert labelled.filter(given=names[0])["fold"].n_unique() == 1
    for others, tested in fold_splits(labelled):
        assert set(tested["given"]).isdisjoint(" ".join(others["name_key"]).split())


def test_female_is_the_positive_class():
    tested = pl.DataFrame({"name_key": ["a", "b", "c", "d e"], "male": [0.0, 0.0, 1.0, 1.0]})
    metrics = paper_metrics(tested, np.array([0.1, 0.6, 0.9, 0.8]))
    expected = {"accuracy": 0.75, "precision": 1, "recall": 0.5, "roc_auc": 1, "accuracy_one_word": 2 / 3}
    assert {name: metrics[name] for name in expected} == pytest.approx(expected)


def test_cross_validation_keeps_the_folds_apart_and_gives_an_interval_of_the_right_width(labelled):
    def right_four_times_in_five(others, tested):
        assert others.height + tested.height == labelled.height
        assert set(others["name_key"]).isdisjoint(tested["name_key"])
        wrong = np.random.default_rng(tested["fold"][0]).random(tested.height) < 0.2
        return np.abs(tested["male"].to_numpy() - wrong) * 0.8 + 0.1

    metrics = fold_metrics(labelled, [right_four_times_in_five(*split) for split in fold_splits(labelled)])
    binomial_error = np.sqrt(0.8 * 0.2 / labelled.height)
    assert metrics["accuracy"] == pytest.approx(0.8, abs=3 * binomial_error)
    for margin in (metrics["accuracy"] - metrics["accuracy_low"], metrics["accuracy_high"] - metrics["accuracy"]):
        assert margin == pytest.approx(2 * binomial_error, rel=0.5)


def test_the_steps_score_listed_names_and_distil_the_rule_for_new_ones(bangla_list, small_copy, run_step):
    settings = small_copy()
    (settings.mirror / "bd_bangla").mkdir()
    listed = bangla_list.select(Name="name", Gender=(pl.col("sex") == "F").cast(int))
    listed.write_csv(settings.mirror / "bd_bangla" / "bangla.csv")
    for name in ("raw_bd_bangla", "source_evidence", "name_totals", "romanised_totals", "names"):
        run_step(settings, name)

    record, folder = run_step(settings, "bangla_scores")
    assert not record.failures
    scores = bangla_list.join(pl.read_parquet(folder / "bangla_scores.parquet"), left_on="name", right_on="name_key")
    assert scores.height == bangla_list.height
    assert ((scores["maleness"] - (scores["sex"] == "M")).abs() < 0.2).all()

    weights = pl.read_parquet(run_step(settings, "bangla_weights")[1] / "bangla_weights.parquet")
    assert weights["feature"].str.contains(r"\p{Bengali}").all()
    connection = engine()
    connection.register("weights", weights)
    summed = "SELECT sum(weight) FROM (SELECT unnest(_na_features(?, NULL)) AS feature) JOIN weights USING (feature)"
    man, woman = (expit(connection.execute(summed, [name]).fetchall()[0][0]) for name in ("হাফিজুল", "হাফিজা"))
    assert man > 0.8
    assert woman < 0.2

    run_step(settings, "_na_weights")
    measured = pl.read_parquet(run_step(settings, "unknown_names")[1] / "metrics.parquet")
    assert measured.filter(dataset="bangla", metric="accuracy")["value"].item() > 0.95


@pytest.mark.parametrize("name", ["bangla_scores", "bangla_weights", "bangla_study"])
def test_without_the_list_its_steps_are_left_out(small_copy, run_step, name):
    assert run_step(small_copy(), name)[0].absent
