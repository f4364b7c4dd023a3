"""The data folder, and `eyelid cameras`."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import numpy as np
import onnxruntime
import pytest
from conftest import EYELID, ROOT, command, eyelid, ffmpeg


@pytest.fixture(scope="module")
def yard(demo, tmp_path_factory):
    """The demo's first 40 s, with one visit."""
    path = tmp_path_factory.mktemp("yard") / "monday.mp4"
    ffmpeg("-t", "40", "-i", demo.out.parent / "eyelid/demo.mp4", "-c", "copy", path)
    return path


@pytest.fixture(scope="module")
def learned(yard):
    folder = yard.with_name("data")
    run = eyelid("scan", yard, "--teacher", "demo", "--data-dir", folder, out=yard.with_name("out"))
    assert len(run.events) == 1
    return folder


@pytest.fixture
def warm(learned, data):
    return shutil.copytree(learned, data)


def gate_of(run):
    return run.summary["gate"]["cameras"][0]


def cameras():
    return json.loads(command("cameras", "list", "--json").stdout)["cameras"]


def test_the_next_scan_of_a_view_starts_warm_whatever_the_file_is_called(
    scan, yard, warm, tmp_path
):
    run = scan(shutil.copy(yard, tmp_path / "tuesday.mp4"), gate="learned")
    assert (gate_of(run)["started_from"], gate_of(run)["kept_as"]) == ("monday", "monday")
    assert run.summary["gate"]["calls_while_open"] == {}
    assert [event["labels"] for event in run.events] == [["person"]]
    assert 'started from what was learned for "monday"' in run.stdout
    shown = command("cameras", "show", "monday").stdout
    assert "monday.mp4" in shown
    assert "{taught} of {analysed} frames taught".format(**run.summary["frames"]) in shown


@pytest.mark.parametrize(
    "other", [["--find", "dog"], ["--confidence", "0.5"], ["--camera", "shed"]]
)
def test_another_task_or_name_starts_cold(scan, yard, warm, other):
    run = scan(yard, "--to", "2", *other, gate="learned")
    assert gate_of(run)["started_from"] is None
    assert sum(len(camera["gates"]) for camera in cameras()) == 2


def test_two_scans_at_once_both_keep_their_history(yard, warm, tmp_path):
    scans = [
        subprocess.Popen(
            [EYELID, "scan", yard, "--teacher", "demo", "--to", "10", "--out", tmp_path / out]
        )
        for out in "ab"
    ]
    assert [scan.wait() for scan in scans] == [0, 0]
    ((gate,),) = [camera["gates"] for camera in cameras()]
    assert len(gate["scans"]) == 3


def test_a_damaged_gate_is_learned_again(scan, yard, warm):
    with closing(sqlite3.connect(warm / "eyelid.db")) as database, database:
        database.execute("UPDATE views SET view = zeroblob(100)")
    assert "Damaged" in command("cameras", "show", "monday").stdout
    run = scan(yard, "--to", "2", gate="learned")
    assert run.status == 0
    assert "is damaged, so it is being learned again" in run.stdout
    assert run.summary["gate"]["calls_while_open"] == {"untrained": 6}
    assert "Not trained yet" in command("cameras", "show", "monday").stdout


def test_a_data_folder_that_cannot_be_used_costs_no_footage(scan, film, data):
    data.write_text("a file")
    run = scan(film, "--from", "3.6", "--to", "6", gate="learned")
    assert (run.status, len(run.events)) == (0, 1)
    assert "What was learned is not being kept" in run.stdout
    assert data.read_text() == "a file"


def test_listing_and_forgetting(data, learned):
    assert "Nothing has been learned" in command("cameras", "list").stdout
    assert not data.exists()
    shutil.copytree(learned, data)
    assert command("cameras", "list").stdout.startswith("monday\n  gate 1: video; person;")
    for arguments in (["forget"], ["forget", "mondy"], ["show", "mondy"], ["export", "mondy"]):
        assert command("cameras", *arguments).returncode == 2
    assert "It has: monday" in command("cameras", "forget", "mondy").stderr
    assert command("cameras", "forget", "monday").returncode == 0
    assert cameras() == []


def test_the_exported_gate_gives_our_kernels_logits_in_onnx_runtime(warm, tmp_path):
    export = ["cameras", "export", "monday", "--sample", "sample.json"]
    assert command(*export, cwd=tmp_path).returncode == 0
    sample = json.loads((tmp_path / "sample.json").read_text())
    session = onnxruntime.InferenceSession(tmp_path / "monday.onnx")
    encoded = np.array(sample["encoded"], np.uint8).reshape(1, 8, 96, 160)
    (logits,) = session.run(["logits"], {"encoded": encoded})
    assert logits.ravel() == pytest.approx(sample["logits"], abs=1e-4)
    threshold = json.loads(session.get_modelmeta().custom_metadata_map["eyelid"])["threshold"]
    assert logits.min() < 0 < threshold < logits.max()
    assert "monday.onnx exists" in command(*export, cwd=tmp_path).stderr

    # The input, made as docs/memory.md says.
    now, before = (np.array(sample[key]).reshape(96, 160, 3) for key in ("thumbnail", "background"))
    restless = np.array(sample["restlessness"]).reshape(96, 160, 1)
    ours, theirs = (p[::2, ::2].reshape(12, 4, 20, 4, 3).sum((1, 3)) + 64 for p in (now, before))
    gain = np.sort(((256 * ours + theirs // 2) // theirs).reshape(240, 3), axis=0)[120]
    difference = now - np.minimum(255, (before * gain + 128) // 256)
    surprise = abs(difference).max(2, keepdims=True) * (1536 // (2 + restless)) // 256
    rest = 64 + np.clip(np.dstack([difference, surprise, 4 * restless]), -63, 63)
    assert (np.dstack([now // 2, rest]).transpose(2, 0, 1) == encoded[0]).all()


def test_a_data_folder_in_format_1_opens_whole(scan, film, data):
    data.mkdir()
    shutil.copy(ROOT / "tests/stored/format-1.db", data / "eyelid.db")
    (camera,) = cameras()
    assert [(gate["examples"], len(gate["scans"])) for gate in camera["gates"]] == [(14, 1)]
    run = scan(film, "--camera", "wall", gate="learned")
    assert (gate_of(run)["started_from"], len(run.events)) == ("wall", 1)
    assert run.summary["notices"] == []
