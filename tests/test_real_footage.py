"""Real footage and the real teacher. docs/development.md says how to switch these on."""

import json
import os
from pathlib import Path

import pytest
from conftest import eyelid

DATA = Path(os.environ.get("EYELID_DATA", ""))
pytestmark = pytest.mark.skipif("EYELID_DATA" not in os.environ, reason="EYELID_DATA is not set")
VEHICLES = {"car", "truck", "bus", "motorcycle", "bicycle"}
# From the recorded teacher on every frame, in seconds.
ROOM_VISITS = [(6, 19), (23, 45), (51, 70), (75, 87), (92, 120), (123, 136)]


def spans(events):
    return [pytest.approx((event["start_s"], event["end_s"]), abs=1.5) for event in events]


@pytest.fixture
def replay(scan):
    def run(clip, *arguments):
        teacher = DATA / "video" / f"{clip}.detr.json"
        return scan(DATA / "video" / f"{clip}.mp4", *arguments, teacher=teacher, gate="learned")

    return run


@pytest.mark.skipif(
    "EYELID_REAL_TEACHER" not in os.environ, reason="EYELID_REAL_TEACHER is not set"
)
def test_the_real_teacher_finds_the_six_visits_to_room(scan):
    video = DATA / "video/room.mp4"
    run = scan(video, "--find", "person", teacher="facebook/detr-resnet-50", gate="learned")
    assert spans(run.events) == ROOM_VISITS
    assert run.summary["frames"]["taught"] <= 150

    def best_people(results):
        people = [box for box in results["images"][0]["detections"] if box["category"] == "1"]
        ranked = sorted(people, key=lambda box: box["conf"])
        return {box["frame_number"]: box["bbox"] for box in ranked if box["conf"] > 0.99}

    ours = best_people(run.read("detections"))
    recorded = best_people(json.loads(video.with_suffix(".detr.json").read_text()))
    assert len(ours) > 40
    close = [box == pytest.approx(recorded.get(frame), abs=0.02) for frame, box in ours.items()]
    assert sum(close) >= 0.95 * len(ours)


@pytest.mark.parametrize(
    ("clip", "visits"),
    [("park", [(10, 23), (28, 35)]), ("windy_street", [(6, 33), (49, 51.5)])],
)
def test_parked_vehicles_make_no_events(replay, clip, visits):
    run = replay(clip)
    assert spans(event for event in run.events if not event.get("still")) == visits
    assert not any(VEHICLES & set(event["labels"]) for event in run.events if event.get("still"))
    assert len(run.read("events")["scenery"]) >= 3


def test_walkers_in_front_of_a_row_of_cars_do_not_set_them_moving(replay):
    run = replay("campus")
    assert (
        sum(event["end_s"] - event["start_s"] for event in run.events if "still" not in event) > 60
    )
    assert not any({"car", "truck"} & set(event["labels"]) for event in run.events)


def test_lakes_floodlit_trees_are_one_fixed_thing(scan):
    run = scan(DATA / "stills/lake", "--find", "person", teacher=DATA / "stills/lake.detr.json")
    assert len(run.read("events")["fixtures"]) == 1
    assert len(run.events) == 347
    assert sum("fixture" not in event for event in run.events) <= 25


def test_ranchs_animals_are_not_taken_for_fixed_things(scan):
    run = scan(DATA / "stills/ranch", teacher=DATA / "stills/ranch.detr.json")
    assert len(run.events) == 827
    # A parked truck, and the camera's own caption, which DETR takes for a train.
    flagged = [event["labels"] for event in run.events if "repeats" in event]
    assert flagged == [["truck"]] * 23 + [["train"]] * 7


def test_a_real_megadetector_file_replays(scan):
    folder = DATA / "megadetector"
    run = scan(folder, teacher=folder / "megadetector_output_test.json")
    assert run.status == 0
    assert [event["score"] for event in run.events] == [0.928, 0.935, 0.953, 0.938]


def test_trail_cameras_pictures_are_read(scan):
    run = scan(*sorted((DATA / "cameras").glob("*.jpg")))
    assert run.summary["files"]["read"] == 7
    assert [item["file"] for item in run.summary["files"]["warnings"]] == ["edge_truncated.jpg"]


def test_offices_man_who_stands_still_is_one_subject_throughout(replay):
    (event,) = replay("office").events
    (man,) = event["subjects"]
    assert [man["first_s"], man["last_s"]] == pytest.approx([19.6, 67.6], abs=1)


def test_blinds_and_roads_hold_no_lamp(tmp_path):
    clips = [DATA / "video" / f"{clip}.mp4" for clip in ("curtain", "shaky_road", "night_deer")]
    run = eyelid("light", *clips, "--seconds", "10", "--no-annotate", out=tmp_path / "out")
    assert (run.status, run.read("lamps")["sources"]) == (0, [])
