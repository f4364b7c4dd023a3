"""Against other people's programs, which scripts/peers installs."""

import json
import os
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from conftest import ROOT

PYTHON = os.environ.get("EYELID_PEERS")
DATA = Path(os.environ.get("EYELID_DATA", ""))
pytestmark = pytest.mark.skipif(not PYTHON, reason="EYELID_PEERS is not set: run scripts/peers")


@contextmanager
def kserve(model):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = free.getsockname()
    with subprocess.Popen(
        [PYTHON, ROOT / "tests/peers/serve_onnx.py", model, str(address[1])]
    ) as server:
        try:
            while True:
                assert server.poll() is None
                with socket.socket() as probe:
                    if probe.connect_ex(address) == 0:
                        break
                time.sleep(0.2)
            yield f"inference:http://127.0.0.1:{address[1]}/v2/models/detector"
        finally:
            server.kill()


@pytest.mark.skipif(
    "EYELID_DATA" not in os.environ or "EYELID_REAL_TEACHER" not in os.environ,
    reason="EYELID_DATA and EYELID_REAL_TEACHER are not both set",
)
def test_detr_gives_the_same_events_from_onnx_and_through_kserve(scan, tmp_path):
    model = tmp_path / "detr/model.onnx"
    subprocess.run([PYTHON, ROOT / "tests/peers/export_detr.py", model.parent], check=True)
    footage = [
        DATA / "video/room.mp4",
        "--find",
        "person",
        "--from",
        "16",
        "--to",
        "27",
        "--fps",
        "1",
    ]
    own = scan(*footage, teacher="facebook/detr-resnet-50", out=tmp_path / "own")
    local = scan(*footage, teacher=model, out=tmp_path / "local")
    with kserve(model) as server:
        served = scan(*footage, "--labels", model.with_name("config.json"), teacher=server)
    assert served.events == local.events
    assert served.read("detections")["images"] == local.read("detections")["images"]
    assert len(own.events) == 2
    for ours, theirs in zip(own.events, local.events, strict=True):
        assert (ours["start_s"], ours["end_s"]) == (theirs["start_s"], theirs["end_s"])
        assert ours["subjects"][0]["path"][0] == pytest.approx(
            theirs["subjects"][0]["path"][0], abs=0.01
        )


def test_megadetectors_validator_accepts_our_detections(scan, film, card, tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "empty.jpg").touch()
    run = scan(
        film,
        card,
        tmp_path / "empty.mp4",
        tmp_path / "empty.jpg",
        "--recall",
        "0.9",
        gate="learned",
    )
    assert run.summary["pictures"]["skipped"] > 0
    validate = (
        "import json, sys; from megadetector.postprocessing.validate_batch_results import *;"
        "print(json.dumps(validate_batch_results(sys.argv[1])['validation_results']))"
    )

    def verdict(path):
        return json.loads(subprocess.check_output([PYTHON, "-c", validate, path]).splitlines()[-1])

    assert verdict(run.out / "detections.json")["errors"] == []
    (tmp_path / "bad.json").write_text(
        json.dumps(run.read("detections") | {"detection_categories": {}})
    )
    assert verdict(tmp_path / "bad.json")["errors"] != []
