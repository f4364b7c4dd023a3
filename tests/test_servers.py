"""Teachers on servers, against stand-ins on loopback. test_peers.py has a real one."""

import email
import io
import json
import shutil
import threading
import time

import numpy as np
import onnxruntime
import pytest
from conftest import assert_is_the_visit, serving
from models import NAMES, write_model
from PIL import Image


class DeepStack:
    """Finds red. `fault` may answer in its place, given the number of the request."""

    def __init__(self, fault=lambda number: None, label="person"):
        self.fault = fault
        self.label = label
        self.forms = []

    def __call__(self, request):
        head = f"Content-Type: {request.headers['Content-Type']}\n\n".encode()
        parts = email.message_from_bytes(head + request.body).get_payload()
        form = {
            part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True)
            for part in parts
        }
        self.forms.append(form | {"path": request.path})
        if reply := self.fault(len(self.forms) - 1):
            return reply
        pixels = np.asarray(Image.open(io.BytesIO(form["image"])), dtype=int)
        rows, columns = np.nonzero(pixels[..., 0] - pixels[..., 1] > 100)
        boxes = (
            [
                {
                    "label": self.label,
                    "confidence": 0.9,
                    "x_min": int(columns.min()),
                    "y_min": int(rows.min()),
                    "x_max": int(columns.max()),
                    "y_max": int(rows.max()),
                }
            ]
            if len(rows)
            else []
        )
        return 200, {"success": True, "predictions": boxes}


def test_deepstack_teaches_through_passing_faults_and_keeps_its_secrets(scan, film):
    server = DeepStack(lambda number: (503, b"busy") if number in (3, 30) else None)
    with serving(server) as host:
        run = scan(
            film,
            teacher=f"deepstack:http://me:secret@{host}",
            env={"EYELID_TEACHER_TOKEN": "secret-key"},
        )
    (event,) = run.events
    assert_is_the_visit(event)
    assert (run.status, server.forms[-1]["path"], server.forms[-1]["api_key"]) == (
        0,
        "/v1/vision/detection",
        b"secret-key",
    )
    assert "secret" not in run.stderr + run.stdout
    assert [
        path.name
        for path in run.out.rglob("*")
        if path.is_file() and b"secret" in path.read_bytes()
    ] == []


def test_the_lowest_score_is_sent_in_both_spellings(scan, picture):
    server = DeepStack()
    with serving(server) as host:
        scan(picture, teacher=f"deepstack:{host}")
    assert server.forms[-1]["min_confidence"] == server.forms[-1]["minConfidence"] == b"0.1"


def test_a_server_that_repeats_the_request_gives_no_password_away(scan, picture):
    headers = []

    def echo(request):
        headers.append(request.headers["Authorization"])
        return 401, headers[-1].encode()

    with serving(echo) as host:
        run = scan(
            picture,
            teacher=f"deepstack:http://me:secret@{host}",
            env={"EYELID_TEACHER_TOKEN": "key"},
        )
    assert headers == ["Basic bWU6c2VjcmV0"]
    assert "status 401" in run.stderr
    assert "bWU6" not in run.stderr + run.stdout


def test_a_custom_model_needs_labels_and_an_unlisted_animal_still_counts(scan, picture):
    with serving(DeepStack(label="Raccoon")) as host:
        teacher = f"deepstack:{host}/v1/vision/custom/yard"
        assert "--labels" in scan(picture, teacher=teacher).stderr
        assert scan(picture, "--labels", "deer", teacher=teacher).events[0]["labels"] == ["animal"]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (
            lambda: (200, {"success": False, "error": "out of memory", "predictions": []}),
            "out of memory",
        ),
        (lambda: (200, {"success": True}), "not a DeepStack's"),
        (lambda: (200, b"<html>"), "not a DeepStack's"),
        (lambda: (500, b"broken"), "status 500"),
        (lambda: time.sleep(2), "Timeout"),
    ],
)
def test_a_failure_is_never_nothing_there_and_the_next_run_makes_it_good(
    scan, picture, tmp_path, fault, words
):
    for name in ("a.jpg", "b.jpg"):
        shutil.copy(picture, tmp_path / name)
    server = DeepStack(lambda number: number > 1 and fault())
    with serving(server) as host:
        arguments = [tmp_path, "--jobs", "1", "--teacher-timeout", "1", "--sort", tmp_path / "s"]
        run = scan(*arguments, teacher=f"deepstack:{host}")
        (failed,) = run.summary["files"]["failed"]
        assert (run.status, failed["file"], words in failed["reason"]) == (1, "b.jpg", True)
        assert run.read("detections")["images"][1]["detections"] is None
        server.fault = lambda number: None
        again = scan(*arguments, teacher=f"deepstack:{host}")
    assert (again.status, len(again.events), again.summary["frames"]["taught"]) == (0, 2, 1)
    assert [path.parent.name for path in tmp_path.glob("s/*/b.jpg")] == ["person"]


def test_a_video_goes_on_from_where_the_teacher_failed(scan, film):
    server = DeepStack(lambda number: number == 26 and (400, b"no"))
    with serving(server) as host:
        assert scan(film, "--jobs", "1", teacher=f"deepstack:{host}").status == 1
        run = scan(film, "--jobs", "1", teacher=f"deepstack:{host}")
    (event,) = run.events
    assert_is_the_visit(event)
    assert run.status == 0
    assert len(run.read("detections")["images"][0]["frames_processed"]) == 50
    assert len(server.forms) < 50 + 25


@pytest.mark.parametrize("binary", [False, True])
def test_open_inference_has_several_requests_in_flight(scan, film, tmp_path, binary):
    session = onnxruntime.InferenceSession(write_model(tmp_path / "a.onnx", "nas"))
    calls = []
    together = threading.Barrier(3, timeout=60)

    def triton(request):
        if request.path == "/v2":
            return 200, {"extensions": ["binary_tensor_data"] if binary else []}
        if request.path == "/v2/models/m":
            return 200, {
                "inputs": [{"name": "images", "datatype": "UINT8", "shape": [-1, 3, 192, 160]}]
            }
        calls.append(request.path)
        if 2 <= len(calls) <= 4:
            together.wait()
        length = int(request.headers["Inference-Header-Content-Length"]) if binary else None
        (tensor,) = json.loads(request.body[:length])["inputs"]
        pixels = (
            np.frombuffer(request.body[length:], np.uint8) if binary else np.uint8(tensor["data"])
        )
        (rows,) = session.run(None, {"images": pixels.reshape(tensor["shape"])})
        output = {"name": "output0", "datatype": "FP32", "shape": rows.shape}
        if not binary:
            return 200, {"outputs": [output | {"data": rows.tolist()}]}
        head = json.dumps(
            {"outputs": [output | {"parameters": {"binary_data_size": rows.nbytes}}]}
        ).encode()
        return 200, head + rows.tobytes(), ("Inference-Header-Content-Length", len(head))

    with serving(triton) as host:
        run = scan(
            film, "--labels", ",".join(NAMES), teacher=f"inference:http://{host}/v2/models/m"
        )
    (event,) = run.events
    assert_is_the_visit(event)
    assert calls == ["/v2/models/m/infer"] * 51
