"""ONNX teachers, on models with known answers."""

import json

import numpy as np
import pytest
from conftest import assert_is_the_visit, command, serving
from models import (
    CELLS,
    IMAGENET,
    NAMES,
    RED,
    SCORE,
    move_weights_out,
    write_cell_rows,
    write_constant,
    write_in_fractions,
    write_model,
    write_trained_at,
    write_ultralytics_detr,
)

PERSON_BOX = [44 / 320, 30 / 240, 30 / 320, 60 / 240]
CONFIG = {"id2label": dict(enumerate(NAMES))}


def assert_finds_the_person(run):
    (box,) = run.read("detections")["images"][0]["detections"]
    assert box["bbox"] == pytest.approx(PERSON_BOX, abs=0.015)
    assert box["conf"] == pytest.approx(SCORE, abs=0.001)
    assert [event["labels"] for event in run.events] == [["person"]]


@pytest.mark.parametrize(
    ("layout", "family"),
    [
        ("v5", "YOLOv5"),
        ("v8", "YOLOv8"),
        ("finished", "end-to-end YOLO"),
        ("nas", "YOLO-NAS"),
        ("detr", "DETR"),
        ("rt-detr", "RT-DETR"),
    ],
)
def test_each_family_is_known_from_the_model_itself(scan, picture, tmp_path, layout, family):
    model = write_model(tmp_path / "a.onnx", layout)
    run = scan(picture, "--labels", ",".join(NAMES), teacher=model)
    assert_finds_the_person(run)
    assert run.summary["teacher"] == f"a.onnx ({family})"


@pytest.mark.parametrize("metadata", [{}, {"head": "RTDETRDecoder"}])
@pytest.mark.parametrize("finished", [False, True])
def test_ultralytics_rt_detr_is_known_with_or_without_its_head(
    scan, picture, tmp_path, finished, metadata
):
    run = scan(picture, teacher=write_ultralytics_detr(tmp_path / "a.onnx", finished, **metadata))
    assert_finds_the_person(run)
    assert run.summary["teacher"] == "a.onnx (Ultralytics RT-DETR)"


@pytest.mark.parametrize(("yolox", "family"), [(True, "YOLOX"), (False, "YOLOv5")])
def test_yolox_is_told_from_a_yolo_of_the_same_shape(scan, picture, tmp_path, yolox, family):
    run = scan(picture, teacher=write_cell_rows(tmp_path / "a.onnx", yolox))
    assert_finds_the_person(run)
    assert run.summary["teacher"] == f"a.onnx ({family})"


@pytest.mark.parametrize(
    "corners",
    [[40, 40, 20, 20], [20, 20, 20, 40], [200, 200, 240, 240], [0, 0, 9000, 9000], [20, 0, 40, 6]],
    ids=["inside out", "flat", "outside", "vast", "in the padding"],
)
def test_a_senseless_box_fails_its_file_only_if_the_model_is_sure(scan, picture, tmp_path, corners):
    def scan_with(score):
        model = write_constant(tmp_path / "a.onnx", [1, 3, 64, 64], [[[*corners, score, 1.0]]])
        return scan(picture, teacher=model, out=tmp_path / str(score))

    sure, faint = scan_with(0.9), scan_with(0.15)
    assert sure.status == 2
    assert "makes no sense" in sure.summary["files"]["failed"][0]["reason"]
    assert (faint.status, faint.read("detections")["images"][0]["detections"]) == (0, [])


def test_a_yolo_that_takes_any_size_is_given_its_own(scan, picture, tmp_path):
    assert_finds_the_person(scan(picture, teacher=write_trained_at(tmp_path / "a.onnx", 192, 160)))


@pytest.mark.parametrize("layout", ["v8", "finished"])
def test_a_yolo_may_give_its_boxes_as_fractions(scan, picture, tmp_path, layout):
    assert_finds_the_person(scan(picture, teacher=write_in_fractions(tmp_path / "a.onnx", layout)))


def test_a_megadetector_in_half_precision_has_its_own_names_and_threshold(scan, film, tmp_path):
    run = scan(film, teacher=write_model(tmp_path / "md.onnx", "v5", NAMES, half=True))
    (event,) = run.events
    assert_is_the_visit(event)
    assert run.read("detections")["info"]["detector_metadata"]["typical_detection_threshold"] == 0.2


def test_a_hub_name_brings_the_model_and_its_preparation_once(scan, picture, tmp_path):
    model = write_model(tmp_path / "m.onnx", "rt-detr", normalised=True)
    files = {
        "onnx/model.onnx": model.read_bytes(),
        "config.json": CONFIG | {"model_type": "rf_detr"},
        "preprocessor_config.json": {
            "do_normalize": True,
            "image_mean": IMAGENET[0],
            "image_std": IMAGENET[1],
        },
    }

    def hub(request):
        name = request.path.removeprefix("/me/mine/resolve/main/")
        allowed = name in files and request.headers["Authorization"] == "Bearer hf_secret"
        return (200, files[name]) if allowed else (404, b"")

    with serving(hub) as host:
        env = {
            "HF_ENDPOINT": f"http://{host}",
            "HF_TOKEN": "hf_secret",
            "XDG_CACHE_HOME": str(tmp_path / "cache"),
        }
        assert_finds_the_person(scan(picture, teacher="me/mine", env=env))
        absent = scan(picture, teacher="me/other", env=env, out=tmp_path / "other")
    assert (absent.status, "the hub shows no onnx/model.onnx" in absent.stderr) == (2, True)
    assert_finds_the_person(scan(picture, teacher="me/mine", env=env, out=tmp_path / "offline"))


def test_a_model_whose_external_weights_change_is_another_teacher(picture, tmp_path):
    model = tmp_path / "a.onnx"

    def events_in(folder, colour):
        move_weights_out(write_model(model, "v8", NAMES, colour=colour), "weights/all.bin")
        command("scan", picture, "--teacher", model, cwd=tmp_path)
        return json.loads((tmp_path / folder / "summary.json").read_text())["events"]

    assert events_in("eyelid-out", (0, 0, 255)) == 0
    graph = model.read_bytes()
    assert events_in("eyelid-out-2", RED) == 1
    assert model.read_bytes() == graph


def test_names_come_from_a_config_or_a_label_map(scan, picture, tmp_path):
    model = write_model(tmp_path / "detr/model.onnx", "detr")
    model.with_name("config.json").write_text(json.dumps(CONFIG))
    model.with_name("model.safetensors").write_text("the weights that it was exported from")
    assert_finds_the_person(scan(picture, teacher=model.parent))
    (tmp_path / "map.txt").write_bytes(b"\xef\xbb\xbf0  animal\r\n1  person\r\n")
    nas = write_model(tmp_path / "nas.onnx", "nas")
    assert_finds_the_person(
        scan(picture, "--labels", tmp_path / "map.txt", teacher=nas, out=tmp_path / "nas")
    )


@pytest.mark.parametrize(
    ("write", "labels", "words"),
    [
        (lambda path: write_model(path, "v8"), [], "there are no names for its 3 classes"),
        (lambda path: write_model(path, "v5"), ["--labels", "coco"], "80 names for its 3 classes"),
        (lambda path: write_model(path, "nas"), ["--labels", "person"], "gave class 1"),
        (
            lambda path: write_constant(path, [1, 3, 64, 64], np.zeros((1, 1000))),
            [],
            "output0 FP32 [1, 1000]. For C classes, expected",
        ),
        (
            lambda path: write_constant(path, [1, 3, 64, 64], np.full((1, 2100, 8), 0.5)),
            [],
            "in pixels",
        ),
        (
            lambda path: write_constant(path, [1, 3, 192, 160], np.full((1, CELLS, 8), 0.5)),
            [],
            "--decode_in_inference",
        ),
        (
            lambda path: write_constant(path, [1, 512], np.zeros((1, 9, 8))),
            [],
            "Expected is one colour picture",
        ),
        (
            lambda path: write_constant(path, [1, 3, 64, 64], np.full((1, 9, 8), np.nan)),
            [],
            "not numbers",
        ),
        (lambda path: path.write_text("<html>Sign in</html>"), [], "ONNX Runtime cannot load it"),
    ],
)
def test_a_model_that_cannot_be_read_never_passes_for_an_empty_scene(
    scan, picture, tmp_path, write, labels, words
):
    write(tmp_path / "a.onnx")
    run = scan(picture, *labels, teacher=tmp_path / "a.onnx")
    assert run.status == 2
    assert words in run.stderr
