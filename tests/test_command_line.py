import csv
import json
import os
import shutil
import signal
import subprocess
import time

import pytest
from conftest import EYELID, eyelid, ffmpeg, probe


def test_the_demo_finds_its_four_visits_with_few_calls(demo):
    assert demo.status == 0
    assert [event["labels"] for event in demo.events] == [["person"], ["dog"], ["car"], ["person"]]
    assert [event["start_s"] for event in demo.events] == pytest.approx([24, 74, 108, 140], abs=1)
    assert [thing["label"] for thing in demo.read("events")["scenery"]] == ["car"]
    frames = demo.summary["frames"]
    assert (frames["decoded"], frames["analysed"]) == (1800, 900)
    assert frames["taught"] < 100
    assert len(demo.read("detections")["images"][0]["frames_processed"]) == frames["taught"]
    assert demo.stdout.startswith("Found 4 events")


def test_each_event_has_a_picture_and_a_clip_that_covers_it(demo):
    for event in demo.events:
        assert probe(demo.out / event["snapshot"])["codec_name"] == "mjpeg"
        length = float(probe(demo.out / event["clip"])["duration"])
        assert event["clip_start_s"] <= event["start_s"] - 2
        assert event["clip_start_s"] + length >= event["end_s"] + 2


def test_a_bad_file_is_named_and_the_rest_are_scanned(scan, film, tmp_path):
    (tmp_path / "empty.mp4").touch()
    shutil.copy(film, tmp_path)
    run = scan(tmp_path / "empty.mp4", tmp_path / "film.mp4", tmp_path / "missing.mp4")
    assert run.status == 1
    assert run.summary["files"]["read"] == 1
    assert run.summary["files"]["failed"] == [
        {"file": "empty.mp4", "reason": "the file is empty"},
        {"file": "missing.mp4", "reason": "No such file or directory"},
    ]
    assert "empty.mp4: the file is empty" in run.stderr
    assert len(run.events) == 1
    assert run.read("detections")["images"][0]["detections"] is None


def test_nothing_readable_is_status_2(scan, tmp_path):
    (tmp_path / "text.mp4").write_text("not a video")
    assert scan(tmp_path / "text.mp4").status == 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--find", "deer"], "It knows: animal, car, dog, person, vehicle"),
        (["--fps", "0"], "--fps is 0"),
        (["--fps", "nan"], "--fps is nan"),
        (["--recheck", "-1"], "--recheck is -1"),
        (["--confidence", "80"], "--confidence is 80"),
        (["--from", "soon"], '--from is "soon"'),
        (["--recall", "98"], "--recall is 98"),
        (["--recall", "nan"], "--recall is nan"),
        (["--config", "absent.toml"], "absent.toml"),
        (["--shard", "5/4"], '--shard is "5/4"'),
        (["--jobs", "-1"], "--jobs is -1"),
        (["--labels", "deer"], "--labels is for models"),
        (["--colour"], "--colour"),
    ],
)
def test_wrong_usage_says_what_to_fix_and_writes_nothing(scan, film, arguments, words):
    run = scan(film, *arguments)
    assert run.status == 2
    assert words in run.stderr
    assert not run.out.exists()


def test_options_choose_the_part_the_labels_and_the_outputs(scan, film, tmp_path):
    run = scan("--find", "person,dog", film, "--from", "5", "--to", "0:07", "--no-clips")
    assert [(event["start_s"], event["clip"]) for event in run.events] == [(5, None)]
    assert run.summary["frames"]["analysed"] == 11
    assert scan(film, "--find", "vehicle", out=tmp_path / "cars").events == []
    assert scan(film, "--camera", "porch", out=tmp_path / "named").events[0]["camera"] == "porch"
    assert scan(film, "--from", "1:00", out=tmp_path / "late").status == 2


def test_a_date_in_the_name_gives_wall_clock_times(scan, film, tmp_path):
    named = shutil.copy(film, tmp_path / "ch1_20240501235958.mp4")
    (event,) = scan(named, "--from", "2024-05-02").events
    assert event["start_time"] == "2024-05-02T00:00:02.000"


def test_a_local_time_finds_its_place_in_a_file_stamped_in_utc(scan, film, tmp_path):
    stamped = tmp_path / "a.mp4"
    ffmpeg("-i", film, "-c", "copy", "-metadata", "creation_time=2024-05-01T16:29:55Z", stamped)
    (event,) = scan(stamped, "--from", "2024-05-01 18:30", env={"TZ": "EET-2"}).events
    assert event["start_time"] == "2024-05-01T16:30:00.000Z"


@pytest.mark.parametrize(
    ("words", "offers"),
    [
        ("sc", "scan"),
        ("scan a.mp4 --sh", "--shard"),
        ("scan --gate m", "motion"),
        ("eval t", "track"),
        ("scan a", ""),
    ],
)
def test_bash_completes_commands_options_and_their_values(words, offers):
    script = (
        f'source <("$0" --completion bash); COMP_WORDS=(eyelid {words});'
        f"COMP_CWORD={len(words.split())};"
        '_complete_eyelid eyelid "${COMP_WORDS[-1]}"; echo "${COMPREPLY[@]}"'
    )
    assert subprocess.check_output(["bash", "-c", script, EYELID], text=True).strip() == offers


@pytest.mark.parametrize("shell", ["bash", "fish", "zsh"])
def test_the_camera_gives_its_completion_without_a_source(shell):
    script = subprocess.check_output([f"{EYELID}-camera", "--completion", shell], text=True)
    assert "mqtt-password-file" in script


def test_names_stay_text(scan, film, tmp_path):
    name = '=1+1 <b>"Süd", 鹿 100%d.mp4'
    (tmp_path / "in").mkdir()
    shutil.copy(film, tmp_path / "in" / name)
    shutil.copy(film, tmp_path / "in" / os.fsdecode(b"caf\xe9\x1b[2J.mp4"))
    run = scan(tmp_path / "in")
    assert [event["file"] for event in run.events] == [name, "caf\ufffd\x1b[2J.mp4"]
    assert all((run.out / event["clip"]).exists() for event in run.events)
    with (run.out / "events.csv").open(encoding="utf-8-sig", newline="") as file:
        row = next(csv.DictReader(file))
    assert (row["file"], row["labels"], row["start_s"]) == ("'" + name, "person", "4.0")


def test_our_own_detections_replay_as_a_teacher(scan, film, tmp_path):
    first = scan(film)
    again = scan(film, teacher=first.out / "detections.json", out=tmp_path / "again")
    assert again.events == first.events != []
    denser = scan(film, "--fps", "1", out=tmp_path / "sparse").out / "detections.json"
    run = scan(film, teacher=denser, out=tmp_path / "gaps")
    assert run.status != 0
    assert "has no answer near frame 2" in run.summary["files"]["failed"][0]["reason"]


def test_a_second_scan_never_replaces_a_different_one(film, picture, tmp_path):
    for source in (film, picture, film):
        command = [EYELID, "scan", source, "--teacher", "demo", "--gate", "off"]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    scanned = {
        folder.name: json.loads((folder / "events.json").read_text())["events"][0]["file"]
        for folder in tmp_path.iterdir()
    }
    assert scanned == {"eyelid-out": "film.mp4", "eyelid-out-2": "picture.jpg"}
    assert eyelid("scan", picture, "--teacher", "demo", out=tmp_path / "eyelid-out").status == 2


def test_ctrl_c_leaves_valid_results(film, tmp_path):
    long = tmp_path / "long.mp4"
    ffmpeg("-stream_loop", "2000", "-i", film, "-c", "copy", long)
    out = tmp_path / "out"
    command = [EYELID, "scan", long, "--teacher", "demo", "--gate", "off", "--out", out]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        events = out / "events.json"
        while not (events.exists() and json.loads(events.read_text())["events"]):
            assert process.poll() is None
            time.sleep(0.1)
        # As `timeout` does, to the program and then to its group.
        process.send_signal(signal.SIGINT)
        time.sleep(0.001)
        process.send_signal(signal.SIGINT)
        assert "The scan was stopped at" in process.communicate()[0]
    assert process.returncode == 130
    assert json.loads((out / "summary.json").read_text())["state"] == "interrupted"
    found = json.loads(events.read_text())["events"]
    assert 0 < len(found) < 2000
    assert {event["clip"] for event in found} == {f"clips/{c.name}" for c in out.glob("clips/*")}


@pytest.mark.skipif("EYELID_PRESET" in os.environ, reason="sanitizers hold on to freed memory")
def test_memory_does_not_grow_with_a_videos_length(film, tmp_path):
    quiet = tmp_path / "quiet.mp4"
    ffmpeg("-t", "3", "-i", film, "-vf", "noise=c0s=8:c0f=t", "-crf", "16", "-g", "10", quiet)

    def peak_kb(loops):
        video = tmp_path / f"{loops}.mp4"
        ffmpeg("-stream_loop", str(loops), "-i", quiet, "-c", "copy", video)
        arguments = ["scan", video, "--teacher", "demo", "--gate", "motion", "--out", video.stem]
        with subprocess.Popen([EYELID, *arguments], cwd=tmp_path) as process:
            _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return usage.ru_maxrss, video.stat().st_size // 1024

    short_kb, _ = peak_kb(20)
    long_kb, file_kb = peak_kb(200)
    assert long_kb - short_kb < file_kb / 10
