"""The config, and its zones. The film's person walks from left to right, with feet at 0.375."""

import shutil

import pytest
from conftest import eyelid

LEFT = "[[0, 0.3], [0.4, 0.3], [0.4, 0.5], [0, 0.5]]"
RIGHT = "[[0.6, 0.3], [1, 0.3], [1, 0.5], [0.6, 0.5]]"
HEADS = "[[0, 0], [1, 0], [1, 0.3], [0, 0.3]]"


@pytest.fixture
def configure(tmp_path):
    def write(text):
        (tmp_path / "site.toml").write_text(text)
        return ["--config", tmp_path / "site.toml"]

    return write


@pytest.mark.parametrize("gate", ["off", "learned"])
def test_a_watched_zone_keeps_the_part_of_a_visit_that_is_in_it(scan, film, configure, gate):
    config = configure(f"[cameras.porch.zones.step]\npolygon = {RIGHT}")
    (event,) = scan(film, *config, "--camera", "porch", gate=gate).events
    assert (event["zones"], event["start_s"]) == (["step"], pytest.approx(5.4, abs=0.25))


@pytest.mark.parametrize(
    ("zone", "events"),
    [
        (f"polygon = {HEADS}", 0),
        (f"polygon = {HEADS}\nignore = true", 1),
        (f"polygon = {LEFT}\nlabels = ['vehicle']", 0),
        (f"polygon = {LEFT}\nlabels = ['person']", 1),
    ],
)
def test_feet_and_labels_decide(scan, film, configure, zone, events):
    run = scan(film, *configure(f"[cameras.porch.zones.a]\n{zone}"), "--camera", "porch")
    assert len(run.events) == events
    assert events or "Zones left out what the teacher saw in 10 frames" in run.stdout


def test_zones_apply_only_to_a_camera_that_the_user_names(scan, film, configure):
    run = scan(film, *configure(f"[cameras.film.zones.a]\npolygon = {HEADS}"))
    assert len(run.events) == 1
    assert 'The zones of "film" were not used' in run.stdout


def test_sources_name_cameras_and_the_command_line_has_the_last_word(picture, configure, tmp_path):
    for folder in ("front", "back"):
        (tmp_path / folder).mkdir()
        shutil.copy(picture, tmp_path / folder)
    config = configure(
        "teacher = 'demo'\nfind = ['car']\n[cameras.Street]\nsource = 'front'\n"
        f"zones.path.polygon = {LEFT}\n"
        f"[cameras.Garden]\nsource = 'back'\nzones.bed.polygon = {RIGHT}"
    )
    assert eyelid("scan", *config, out=tmp_path / "cars").events == []
    run = eyelid("scan", *config, "--find", "person", out=tmp_path / "people")
    assert [(event["camera"], event["zones"]) for event in run.events] == [("Street", ["path"])]
    assert run.summary["looked_for"] == "person"


def test_a_zone_with_an_unknown_label_is_refused_before_anything_is_written(scan, film, configure):
    run = scan(film, *configure(f"[cameras.a.zones.b]\npolygon = {LEFT}\nlabels = ['deer']"))
    assert run.status == 2
    assert 'the camera "a": the zone "b" names "deer"' in run.stderr
    assert not run.out.exists()
