"""detections.json, as Eyelid writes it and as it replays other programs' files."""

import json
import shutil

import pytest
from conftest import eyelid, recording
from models import write_detr_seeing

# DETR is sure of an animal from 0.5 and of a person from 0.8. Each is unsure of the other score.
SIGHTS = {"dog": 0.6, "person": 0.79998}


def labels_of(run, kind="events"):
    return [event["labels"] for event in run.read("events")[kind]]


@pytest.mark.parametrize(
    ("options", "found", "threshold"),
    [
        ([], [["dog"]], 0.5),
        (["--find", "animal"], [["dog"]], 0.5),
        (["--find", "person"], [], 0.5),
        (["--confidence", "0.7"], [["person"]], 0.7),
    ],
)
@pytest.mark.parametrize("medium", ["picture", "film"])
def test_the_declared_threshold_hides_no_find_and_a_replay_adds_none(
    scan, tmp_path, request, medium, options, found, threshold
):
    footage = request.getfixturevalue(medium)
    model = write_detr_seeing(tmp_path / "a.onnx", SIGHTS)
    first = scan(footage, *options, "--no-clips", teacher=model)
    assert labels_of(first) == found
    merged = eyelid("merge", first.out, out=tmp_path / "merged")
    assert merged.read("detections") == first.read("detections")
    metadata = first.read("detections")["info"]["detector_metadata"]
    assert metadata["typical_detection_threshold"] == threshold
    find = options if "--find" in options else []
    again = scan(
        footage, *find, "--no-clips", teacher=first.out / "detections.json", out=tmp_path / "again"
    )
    assert labels_of(again) == found
    assert labels_of(again, "possible") == labels_of(first, "possible")


def test_a_replay_keeps_the_group_of_a_species_that_eyelid_does_not_know(scan, picture, tmp_path):
    coco = {
        "categories": [{"id": 1, "name": "lynx", "supercategory": "animal"}],
        "images": [{"id": 1, "file_name": picture.name, "width": 320, "height": 240}],
        "annotations": [{"image_id": 1, "category_id": 1, "bbox": [44, 30, 30, 60]}],
    }
    (tmp_path / "coco.json").write_text(json.dumps(coco))
    first = scan(picture, teacher=tmp_path / "coco.json")
    again = scan(picture, teacher=first.out / "detections.json", out=tmp_path / "again")
    assert labels_of(again) == labels_of(first) == [["lynx"]]


@pytest.mark.parametrize(
    "fields",
    [
        {"frame_rate": 10, "frames_processed": list(range(100))},
        {"frame_rate": 10, "frames_processed": list(range(5, 100, 10))},
        {"frame_rate": 10},
    ],
)
@pytest.mark.parametrize("label", ["animal", "vehicle"])
def test_a_video_with_one_representative_frame_has_its_event_and_teaches_no_gate(
    scan, film, tmp_path, fields, label
):
    (tmp_path / "in").mkdir()
    for name in ("quiet.mp4", "visit.mp4"):
        shutil.copy(film, tmp_path / "in" / name)
    box = {"category": "1", "conf": 0.9, "bbox": [0.25, 0.125, 0.094, 0.25], "frame_number": 45}
    videos = [
        {"file": "quiet.mp4", "detections": []} | fields,
        {"file": "visit.mp4", "detections": [box]} | fields,
    ]
    teacher = recording(tmp_path / "md.json", [label], videos)
    run = scan(tmp_path / "in", "--no-clips", teacher=teacher, gate="learned")
    (event,) = run.events
    assert (run.status, event["file"], event["labels"]) == (0, "visit.mp4", [label])
    assert [event["start_s"], event["end_s"]] == pytest.approx([4.5, 4.5], abs=0.5)
    assert run.summary["gate"]["trained"] == 0
    assert "marks that frame and not the whole visit" in run.stdout


@pytest.mark.parametrize("frame", [0, 75, 99])
def test_a_representative_frame_is_never_lost_though_nothing_moves_in_its_box(
    scan, film, tmp_path, frame
):
    box = {"category": "1", "conf": 0.9, "bbox": [0.5, 0.6, 0.2, 0.2], "frame_number": frame}
    video = {"file": film.name, "frame_rate": 10, "frames_processed": [0, 99], "detections": [box]}
    teacher = recording(tmp_path / "md.json", ["animal"], [video])
    assert labels_of(scan(film, "--no-clips", teacher=teacher, gate="learned")) == [["animal"]]
