"""The dashboard's studies, through its routes."""

from io import BytesIO

import pytest

from causelab.app.authoring import library
from causelab.app.runs import RunOptions, create_run, run_named
from causelab.app.studies.load import LARGEST_FILE, study_text
from causelab.app.studies.variation import variation_of
from tests.support.admin import signed_in_client

MINE = variation_of(study_text("cab"), "mine")
EDITED = MINE.replace("[0.15, 0.85]", "[0.3, 0.7]")


@pytest.fixture
def client(app):
    return signed_in_client(app, "researcher")


def send(client, path, content, **form):
    file = BytesIO(content if isinstance(content, bytes) else content.encode()), "mine.toml"
    return client.post(f"/admin/editor{path}", data={"file": file, **form})


def test_saving_makes_versions_and_runs_keep_theirs(database):
    library.save(database, MINE, None, "test")
    run = create_run(database, MINE, RunOptions(name="First"))
    assert library.save(database, EDITED, ("mine", 1), "test").number == 2
    assert library.save(database, EDITED, ("mine", 2), "test").number == 2
    with pytest.raises(library.Overtaken):
        library.save(database, MINE + "# someone else", ("mine", 1), "test")
    assert library.version_of(database, "mine").text == EDITED
    assert library.version_of(database, "mine", 1).text == MINE
    assert run_named(database, run.slug).study_text == MINE


def test_each_version_has_its_own_file_and_predictions(client):
    assert client.post("/admin/studies/cab/copy", data={"id": "mine"}).status_code == 303
    assert send(client, "/save", EDITED, study="mine", version=1).json["url"].endswith("/mine")
    assert "63.16" in client.get("/admin/studies/mine").text
    earlier = client.get("/admin/studies/mine?version=1").text
    assert "41.38" in earlier
    assert "Start a run" not in earlier
    assert client.get("/admin/studies/mine/file?version=1").text == MINE
    assert client.get("/admin/studies/mine/predictions.pdf").data.startswith(b"%PDF")
    assert client.get("/admin/studies/mine?version=3").status_code == 404


def test_predictions_name_conditions_and_models_in_words(client):
    for path in "", "/predictions.svg":
        text = client.get(f"/admin/studies/pond-discovery{path}").text
        assert "0.1 s · None" in text
        assert ">0.1_0<" not in text
    assert "Fixed delay (nats)" in text


def test_nothing_overwrites_a_built_in_study_or_another_of_ones_own(client):
    (mistake,) = send(client, "/save", study_text("cab") + "# mine").json["mistakes"]
    assert (mistake["line"], mistake["place"]) == (1, "id")
    send(client, "/save", EDITED)
    assert send(client, "/save", MINE).json["seen"] == ["mine", 1]
    for name in "mine", "blicket":
        assert "is taken" in client.post("/admin/studies/cab/copy", data={"id": name}).text
    assert client.get("/admin/studies/mine/file").text == EDITED
    assert client.get("/admin/studies/cab/file").text == study_text("cab")


def test_a_faulty_file_opens_in_the_editor_but_is_not_saved(client):
    faulty = MINE.replace("minutes", "minuts")
    assert "minuts = 3\n" in send(client, "", faulty.replace("\n", "\r\n").encode("utf-8-sig")).text
    assert send(client, "/save", faulty).status_code == 422
    assert client.get("/admin/studies/mine").status_code == 404
    assert "Save it as UTF-8" in send(client, "", MINE.encode("utf-16")).text
    assert "at most 500 kB" in send(client, "", "#" * (LARGEST_FILE + 1)).text


def test_an_address_never_names_a_file_on_the_server(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.toml").write_text(MINE)
    assert client.get("/admin/studies/mine.toml/file").status_code == 404
