import numpy as np
import pytest
from support.feature_world import NAMES, write_release

from nameatlas import NameAtlasError, Ranker
from nameatlas.warehouse.settings import Settings


def train(ranker, liking, rounds):
    rng = np.random.default_rng(0)  # among equals the pick is a toss-up
    for _ in range(rounds):
        ranker.choose(max(rng.permutation(ranker.round()).tolist(), key=liking))
    return ranker


def likes_french_ine(name):
    return name.startswith("L") + name.endswith("ine")


def test_a_country_and_an_ending_are_found_again(released):
    ranker = train(Ranker("ada", seed=0), likes_french_ine, 12)
    assert np.mean([likes_french_ine(name) == 2 for name in ranker.top(50)]) >= 0.9
    assert not any(map(likes_french_ine, ranker.bottom(50)))


def test_two_unrelated_clusters_are_both_kept(released):
    ranker = Ranker("ada", seed=0)
    for stem in ("Ba", "Ku"):
        for name in [name for name in NAMES if name.startswith(stem)][:6]:
            ranker.choose(name)
    stems = [name[:2] for name in ranker.top(100)]
    assert min(stems.count("Ba"), stems.count("Ku")) >= 20
    assert stems.count("Ba") + stems.count("Ku") >= 80


def test_a_round_has_three_columns_of_seven_and_no_repeats(released):
    ranker = train(Ranker("ada", seed=0), likes_french_ine, 3)
    best = ranker.top(1000)
    for _ in range(30):
        names = ranker.redraw()
        assert len(names) == len(set(names)) == 21
        assert set(names[:7]) <= set(best[:200])
        assert set(names[7:14]) <= set(best[200:])
    assert len(ranker.choices) == 3


def test_a_round_stays_until_something_happens(released):
    ranker = Ranker("ada", seed=0)
    first = ranker.round()
    assert ranker.round() == first == Ranker("bob", seed=0).round()
    assert ranker.redraw() != first


def test_before_any_choice_the_top_is_the_commonest(released):
    assert Ranker().top(3) == NAMES[:3]
    assert Ranker().top(0) == []
    assert len(Ranker().top(10**6)) == len(NAMES)


def test_a_typed_name_beats_the_whole_round(released):
    ranker = Ranker("ada", seed=0)
    shown = ranker.round()
    assert "Kalo" not in shown
    ranker.choose("  KÁLO ")
    order = ranker.top(len(NAMES))
    assert order.index("Kalo") < min(map(order.index, shown))


def test_search_forgives_a_slip_and_an_unknown_name_is_refused(released):
    ranker = Ranker()
    assert ranker.search("Lunabinne")[0] == "Lunabine"
    assert ranker.search("kalo")[0] == "Kalo"
    assert ranker.search(" ") == []
    with pytest.raises(NameAtlasError, match="did you mean Lunabine"):
        ranker.choose("Lunabinne")
    with pytest.raises(NameAtlasError, match="at most 60"):
        ranker.search("a" * 10**6)
    assert ranker.choices == ()


ACCENTED = ["Léo", "Leo", "Bérénice", "Lou-Anne"]


def test_an_accented_name_is_itself_and_a_plain_spelling_finds_it():
    write_release(Settings.load(), names=[*NAMES[:50], *ACCENTED])
    ranker = Ranker()
    for typed in ("leo", "LÉO", "Berenice", "lou anne"):
        ranker.choose(typed)
    assert [choice.picked for choice in ranker.choices] == ["Leo", "Léo", "Bérénice", "Lou-Anne"]
    assert ranker.search("leo")[:2] == ["Leo", "Léo"]
    ranker.filter(min_length=7, max_length=7)
    assert "Lou-Anne" in ranker.top()


def test_a_pick_still_counts_when_its_name_gains_accents():
    write_release(Settings.load(), names=[*NAMES[:50], "Berenice"])
    Ranker().choose("Berenice")
    write_release(Settings.load(), names=[*NAMES[:50], "Bérénice"])
    assert Ranker().top(1) == ["Bérénice"]


def test_undo_restores_the_round_and_the_ranking(released):
    ranker = Ranker("ada", seed=0)
    assert ranker.undo() is None
    train(ranker, likes_french_ine, 2)
    shown, top = ranker.round(), ranker.top()
    ranker.choose(shown[-1])
    assert ranker.top() != top
    assert ranker.undo() == shown[-1]
    assert (ranker.round(), ranker.top()) == (shown, top)


def test_redo_restores_what_was_undone_until_a_new_choice(released):
    ranker = train(Ranker("ada", seed=0), likes_french_ine, 3)
    choices = ranker.choices
    taken_back = [ranker.undo(), ranker.undo()]
    assert [Ranker("ada").redo() for _ in range(3)] == [*reversed(taken_back), None]
    assert ranker.choices == choices
    ranker.undo()
    ranker.choose("Kalo")
    assert ranker.redo() is None


def test_undo_never_shows_a_round_that_breaks_the_filters(released):
    ranker = train(Ranker("ada", seed=0), likes_french_ine, 1)
    ranker.filter(initial="K")
    ranker.undo()
    assert [name[0] for name in ranker.round()] == ["K"] * 21


@pytest.mark.parametrize(
    ("filters", "passes"),
    [
        ({"sex": "female"}, lambda name: name.endswith(("a", "ine"))),
        ({"sex": "unisex", "country": "na"}, lambda name: name[0] == "N" and name[-1] == "y"),
        ({"initial": "k", "min_length": 5, "max_length": 6}, lambda name: name[0] == "K" and 5 <= len(name) <= 6),
        ({"initial": "k", "sex": "male", "max_length": 4}, lambda name: name[0] == "K" and name[3:] == "o"),
    ],
)
def test_filters_hold_for_rounds_and_lists_and_are_remembered(released, filters, passes):
    train(Ranker("ada", seed=0), likes_french_ine, 2).filter(**filters)
    ranker = Ranker("ada")
    assert set(ranker.top(len(NAMES))) == set(filter(passes, NAMES))
    assert len(set(filter(passes, ranker.round()))) == 21


@pytest.mark.parametrize(
    "filters", [{"sex": "x"}, {"country": "ZZ"}, {"initial": "ab"}, {"colour": "red"}, {"min_length": 40}]
)
def test_bad_filters_are_refused_and_the_last_ones_kept(released, filters):
    ranker = Ranker()
    ranker.filter(initial="B")
    with pytest.raises(NameAtlasError, match="filter"):
        ranker.filter(**filters)
    assert ranker.filters.given() == {"initial": "B"}


def test_fewer_names_than_a_round_are_all_shown():
    write_release(Settings.load(), names=NAMES[:9])
    assert sorted(train(Ranker(), len, 2).round()) == sorted(NAMES[:9])


def test_the_joint_shortlist_is_where_two_tastes_meet(released):
    ada = train(Ranker("ada", seed=0), lambda name: name.startswith("L"), 10)
    train(Ranker("bob", seed=1), lambda name: name.endswith("ine"), 10)
    shortlist = ada.shortlist("bob", 20)
    assert np.mean([likes_french_ine(name) == 2 for name in shortlist["name"]]) >= 0.8
    assert shortlist["name"].equals(Ranker("bob").shortlist("ada", 20)["name"])
    with pytest.raises(NameAtlasError, match="'eve' has not chosen"):
        ada.shortlist("eve")


@pytest.mark.parametrize("profile", ["", " ", "a" * 61, "a\nb", None])
def test_a_bad_profile_name_is_refused(released, profile):
    with pytest.raises(NameAtlasError, match="profile's name"):
        Ranker(profile)


def test_without_features_it_says_what_to_build():
    with pytest.raises(NameAtlasError, match="nameatlas build features"):
        Ranker()


def test_choices_outlast_another_model_and_other_names(released):
    before = train(Ranker("ada", seed=0), likes_french_ine, 12)
    choices, top = before.choices, before.top()
    write_release(released, names=NAMES[::-1][:3000], width=40, seed=5)
    after = Ranker("ada")
    assert after.choices == choices
    assert set(after.top()) <= set(NAMES[600:])
    assert np.mean([likes_french_ine(name) == 2 for name in after.top(30)]) >= 0.7
    write_release(released)
    assert Ranker("ada").top() == top
