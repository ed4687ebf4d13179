import csv
import shutil
import socket

import pytest
from support.feature_world import NAMES, write_release
from support.mirror import FEMALE_COUNTRY, MALE_COUNTRY, MALE_NAME, SPLIT_NAME

from nameatlas import Ranker
from nameatlas.cli.main import main


@pytest.fixture
def act(client, settings):
    write_release(settings)
    return lambda action, profile="ada", **body: client.post(f"/api/ranker/{action}", json={"profile": profile, **body})


def choose_first(act, state):
    return act("choose", state["profile"], name=state["round"]["names"][0], round=state["round"]).json()


def test_without_a_release_the_page_loads_and_each_view_says_what_to_build(client, settings):
    assert "never a person's identity" in client.get("/").text
    assert "default-src 'self'" in client.get("/").headers["Content-Security-Policy"]
    assert client.get("/api/status").json()["tables"] == []
    for response, part in [
        (client.get("/api/map"), "features"),
        (client.post("/api/ranker/draw", json={"profile": "ada"}), "features"),
        (client.get("/api/lookup?name=Ada"), "predictions"),
        (client.get("/world-map?name=Ada"), "predictions"),
    ]:
        assert (response.status_code, f"nameatlas build {part}" in response.text) == (400, True)
    assert not settings.home.exists()


def test_a_click_is_saved_and_answered_with_the_lists_and_the_next_round(act):
    first = act("draw").json()
    second = choose_first(act, first)
    assert (first["choices"], first["best"], second["choices"]) == (0, [], 1)
    assert (second["best"], second["worst"]) == (Ranker("ada").top(50), Ranker("ada").bottom(50))
    assert second["round"]["names"] != first["round"]["names"]


def test_two_tabs_keep_both_choices_and_each_undoes_its_own(act):
    one, other = act("draw").json(), act("draw").json()
    after_one = choose_first(act, one)
    assert choose_first(act, one)["choices"] == 1
    assert choose_first(act, other)["choices"] == 2
    undone = act("undo", round_id=after_one["last"]["round_id"]).json()
    assert undone["round"]["names"] == one["round"]["names"]
    assert undone["last"]["round_id"] == other["round"]["id"]


def test_exports_hold_the_ranking_and_never_the_profiles_text(act, client):
    hostile = '=HYPERLINK("x")'
    for profile in ("ada", hostile):
        choose_first(act, act("draw", profile).json())
    ranking = client.get("/api/ranker/export", params={"profile": hostile})
    shortlist = client.get("/api/ranker/export", params={"profile": "ada", "partner": hostile})
    assert [row["name"] for row in csv.DictReader(ranking.text.splitlines())] == Ranker(hostile).top(len(NAMES))
    assert len(list(csv.DictReader(shortlist.text.splitlines()))) == 50
    assert all("HYPERLINK" not in f"{each.text}{each.headers}" for each in (ranking, shortlist))


def test_the_map_comes_commonest_first_and_finds_similar_names(act, client):
    assert client.get("/api/map").json()["name"] == NAMES
    assert [name[0] for name in client.get("/api/similar?name=Kalo").json()] == ["K"] * 10


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://127.0.0.1:8750"}, 200),
        ({"Origin": "http://127.0.0.1:9999"}, 403),
        ({"Origin": "https://example.com"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://example.com:8750", "Host": "example.com:8750"}, 400),
    ],
)
def test_only_the_pages_own_origin_may_write(act, client, headers, status):
    body = {"profile": "ada", "name": "Kalo", "round": act("draw").json()["round"]}
    assert client.post("/api/ranker/choose", json=body, headers=headers).status_code == status
    assert len(Ranker("ada").choices) == (status == 200)


def test_bad_requests_are_refused_and_store_nothing(act, client):
    shown = act("draw").json()["round"]
    for response, message in [
        (act("choose", name="Nobody", round=shown), "not one of"),
        (act("choose", name="Kalo", round=shown | {"names": ["=1+1"]}), "round.names"),
        (act("choose", name="Kalo"), "round"),
        (act("filter", filters={"min_length": 50}), "fewer than two"),
        (act("filter", filters={"self": 1}), "can't filter by self"),
        (act("draw", profile=""), "profile's name"),
        (client.post("/api/ranker/draw", content=b"{"), "Invalid JSON"),
        (client.get("/api/lookup", params={"name": "a" * 201}), "at most 200"),
    ]:
        assert (response.status_code, message in response.text) == (400, True), response.text
    assert act("draw", profile="a" * 20_000).status_code == 413
    assert act("draw").json()["profiles"] == []


def test_a_release_of_predictions_alone_answers_look_ups(client, settings, small_release):
    settings.home.mkdir()
    shutil.copy(small_release.release, settings.release)
    genders = [
        client.get("/api/lookup", params={"name": SPLIT_NAME, "country": country}).json()["perceived_gender"]
        for country in (MALE_COUNTRY, FEMALE_COUNTRY)
    ]
    assert genders == ["male", "female"]
    assert MALE_NAME in client.get("/world-map", params={"name": SPLIT_NAME, "compare": MALE_NAME}).text
    assert "nameatlas build features" in client.get("/api/search?text=a").text


def test_a_port_in_use_gets_a_clear_error(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["app", "--port", str(taken.getsockname()[1])]) == 1
    assert "Choose another with --port" in capsys.readouterr().err
