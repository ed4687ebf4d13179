import codecs
import csv
import shutil
import socket

import pytest
from support.feature_world import NAMES, write_release
from support.mirror import FEMALE_COUNTRY, MALE_COUNTRY, MALE_NAME, SPLIT_NAME

from nameatlas import Ranker
from nameatlas.cli.main import main


@pytest.fixture
def open_profile(client, settings):
    write_release(settings)
    return lambda name="ada": client.post("/api/ranker/open", json={"name": name, "create": True}).json()


@pytest.fixture
def act(client):
    """As a tab does it, from the last state that it was sent."""

    def post(state, action, **body):
        context = {"profile_id": state["profile"]["id"], "round": state["round"]}
        return client.post(f"/api/ranker/{action}", json=context | body)

    return post


def choose_first(act, state):
    return act(state, "choose", name=state["round"]["names"][0], among=state["round"]).json()


def test_without_a_release_the_page_loads_and_each_view_says_what_to_build(client, settings):
    assert "never a person's identity" in client.get("/").text
    assert "default-src 'self'" in client.get("/").headers["Content-Security-Policy"]
    assert client.get("/api/status").json()["tables"] == []
    for response, part in [
        (client.get("/api/map"), "features"),
        (client.post("/api/ranker/open", json={"name": "ada", "create": True}), "features"),
        (client.get("/api/lookup?name=Ada"), "predictions"),
        (client.get("/world-map?name=Ada"), "predictions"),
    ]:
        assert (response.status_code, f"nameatlas build {part}" in response.text) == (400, True)
    assert not settings.home.exists()


def test_a_click_is_saved_and_answered_with_the_lists_and_the_next_round(open_profile, act):
    first = open_profile()
    second = choose_first(act, first)
    assert (first["picks"], first["best"], len(second["picks"])) == ([], [], 1)
    assert (second["best"], second["worst"]) == (Ranker("ada").top(50), Ranker("ada").bottom(50))
    assert second["round"]["names"] != first["round"]["names"]
    assert second["revision"] != first["revision"]


def test_a_refresh_keeps_the_round_until_it_has_its_choice(open_profile, act):
    first = open_profile()
    again = act(first, "refresh").json()
    assert again == first
    choose_first(act, first)
    assert act(first, "refresh").json()["round"]["id"] != first["round"]["id"]


def test_a_click_or_an_undo_counts_once_however_often_it_is_sent(open_profile, act):
    one, other = open_profile(), open_profile()
    assert [len(choose_first(act, state)["picks"]) for state in (one, one, other)] == [1, 1, 2]
    undone = act(one, "undo", round_id=one["round"]["id"]).json()
    assert undone["round"]["names"] == one["round"]["names"]
    assert [pick["round_id"] for pick in undone["picks"]] == [other["round"]["id"]]
    assert act(undone, "undo", round_id=one["round"]["id"]).json() == undone


def test_the_export_holds_the_ranking_and_never_the_profiles_text(open_profile, act, client, settings):
    write_release(settings, names=[*NAMES[:60], "Léo"])
    state = choose_first(act, open_profile('=HYPERLINK("x")'))
    export = client.get("/api/ranker/export", params={"profile_id": state["profile"]["id"]})
    rows = csv.DictReader(export.content.decode("utf-8-sig").splitlines())
    assert [row["name"] for row in rows] == Ranker(state["profile"]["name"]).top(100)
    assert export.content.startswith(codecs.BOM_UTF8)
    assert "HYPERLINK" not in f"{export.text}{export.headers}"


def test_the_map_comes_commonest_first_and_finds_similar_names(open_profile, client):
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
def test_only_the_pages_own_origin_may_write(open_profile, client, headers, status):
    state = open_profile()
    body = {"profile_id": state["profile"]["id"], "name": "Kalo", "among": state["round"]}
    assert client.post("/api/ranker/choose", json=body, headers=headers).status_code == status
    assert len(Ranker("ada").choices) == (status == 200)


def test_bad_requests_are_refused_and_store_nothing(open_profile, act, client):
    state = open_profile()
    shown = state["round"]
    for response, message in [
        (act(state, "choose", name="Nobody", among=shown), "not one of"),
        (act(state, "choose", name="Kalo", among=shown | {"names": ["=1+1"]}), "among.names"),
        (act(state, "filter", changes={"min_length": 50}), "fewer than two"),
        (act(state, "filter", changes={"min_length": "2.5"}), "must be a whole number from 1 to 99"),
        (act(state, "filter", changes={"self": 1}), "can't filter by self"),
        (act(state, "rename", name=""), "profile's name"),
        (act(state, "redraw", profile_id="gone"), "has been deleted"),
        (client.post("/api/ranker/open", json={"name": "eve"}), "no profile called"),
        (client.post("/api/ranker/open", content=b"{"), "Invalid JSON"),
        (client.get("/api/lookup", params={"name": "a" * 201}), "at most 200"),
    ]:
        assert (response.status_code, message in response.text) == (400, True), response.text
    assert act(state, "rename", name="a" * 20_000).status_code == 413
    assert act(state, "refresh").json() == state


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
