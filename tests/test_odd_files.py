"""Files that are not what they seem, or that change as they go."""

import csv
import datetime
import os
import shutil
import struct
import subprocess
from pathlib import Path

import pytest
from conftest import TOOLS, assert_is_the_visit, ffmpeg, probe, serving
from models import NAMES, write_model
from PIL import Image

H265 = ["-c:v", "libx265", "-x265-params", "log-level=none:bframes=0:keyint=10:aud=1"]


@pytest.mark.skipif("EYELID_DATA" not in os.environ, reason="EYELID_DATA is not set")
def test_the_files_that_break_other_tools(scan, tmp_path):
    maker = Path(os.environ["EYELID_DATA"]).parent / "tools/make-odd-inputs"
    subprocess.run([maker, tmp_path / "in"], env={"PATH": f"{TOOLS}:/usr/bin:/bin"}, check=True)
    # Its square is of a red that only this model takes for a person.
    model = write_model(tmp_path / "red.onnx", "v8", NAMES, colour=(255, 0, 0))
    run = scan(tmp_path / "in", teacher=model)
    failed = {file["file"] for file in run.summary["files"]["failed"]}
    warned = {file["file"] for file in run.summary["files"]["warnings"]}
    images = {image["file"]: image for image in run.read("detections")["images"]}
    with (tmp_path / "in/expected.csv").open(newline="") as rows:
        for row in csv.DictReader(rows):
            name, outcome = row["file"], row["outcome"]
            spans = [
                [event["start_s"], event["end_s"]] for event in run.events if event["file"] == name
            ]
            expected = {"event": [pytest.approx([2, 3.8], abs=0.25)], "found": [[0, 0]]}
            assert spans == expected.get(outcome, []), row
            assert (name in failed, name in images) == (
                outcome == "failed",
                outcome != "ignored",
            ), row
    assert warned == {"no_container.h264", "damaged.ts", "cut_short.mp4", "cut_short.jpg"}
    assert images["turned.jpg"]["detections"][0]["bbox"][0] > 0.5
    assert (run.status, "@ 0x" in run.stderr) == (1, False)


@pytest.mark.parametrize("codec", [["-c:v", "libx264"], H265])
def test_size_format_and_depth_may_change_at_any_frame(scan, film, tmp_path, codec):
    parts = [
        (0, 4.5, "320x240", "yuv420p"),
        (4.5, 5.2, "640x360", "yuv444p10le"),
        (5.2, 10, "162x122", "yuv422p"),
    ]
    with (tmp_path / "all.ts").open("wb") as joined:
        for start, end, size, pixels in parts:
            cut = [
                "-vf",
                f"trim={start}:{end},setpts=PTS-STARTPTS,scale={size},setsar=1",
                "-pix_fmt",
                pixels,
                "-bf",
                "0",
            ]
            ffmpeg("-i", film, *cut, *codec, tmp_path / "part.ts")
            joined.write((tmp_path / "part.ts").read_bytes())
    run = scan(tmp_path / "all.ts")
    (event,) = run.events
    assert_is_the_visit(event)
    (again,) = scan(run.out / event["clip"], out=tmp_path / "again").events
    assert_is_the_visit(again, 4 - event["clip_start_s"])
    frames = [TOOLS / "ffprobe", "-v", "error", "-show_entries", "frame=pix_fmt", "-of", "csv=p=0"]
    formats = subprocess.check_output([*frames, run.out / event["clip"]], text=True)
    assert set(formats.replace(",", "").split()) == {"yuv420p"}


def write_dav(film, path, start, strays=()):
    """H.265 in Dahua's container, whose every frame bears the recorder's clock."""
    ffmpeg("-i", film, *H265, "-f", "hevc", path)
    delimiter = b"\0\0\0\1\x46\x01"
    frames = path.read_bytes().split(delimiter)[1:]
    with path.open("wb") as dav:
        for number, frame in enumerate(frames):
            time = start + datetime.timedelta(seconds=number / 10 + dict(strays).get(number, 0))
            date = 0
            for value, bits in zip(
                (time.year - 2000, *time.timetuple()[1:6]), (6, 4, 5, 5, 6, 6), strict=True
            ):
                date = date << bits | value
            content = bytes([0x80, 0, 40, 30, 0x81, 0, 0xC, 10]) + delimiter + frame
            kind = 0xFC if number % 10 else 0xFD
            head = struct.pack(
                "<4sB3xIIIHBx", b"DHAV", kind, number, len(content) + 32, date, 100 * number, 8
            )
            dav.write(head + content + struct.pack("<4sI", b"dhav", len(content) + 32))


@pytest.mark.parametrize("strays", [{}, {19: 3600}, {19: -3600}])
def test_a_dav_has_its_own_clock_and_one_damaged_stamp_moves_nothing(scan, film, tmp_path, strays):
    write_dav(film, tmp_path / "a.dav", datetime.datetime(2024, 5, 1, 10, 0, 0), strays)
    run = scan(tmp_path / "a.dav")
    (event,) = run.events
    assert_is_the_visit(event)
    assert event["start_time"] == "2024-05-01T10:00:04.000"
    assert probe(run.out / event["clip"])["codec_name"] == "h264"


def test_an_interlaced_picture_is_not_combed(scan, film, tmp_path):
    weave = "minterpolate=20:mi_mode=dup,setpts=N/20/TB,framestep=4,tinterlace=interleave_top"
    ffmpeg("-i", film, "-vf", weave, "-flags", "+ilme+ildct", "-crf", "10", tmp_path / "a.ts")
    boxes = scan(tmp_path / "a.ts").read("detections")["images"][0]["detections"]
    assert [box["bbox"][2] for box in boxes] == pytest.approx([30 / 320] * 5, abs=0.01)


def test_content_decides_and_not_the_extension(scan, film, picture, tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    videos = {
        "mp4.jpg": "mp4",
        "h264.jpg": "h264",
        "ts.mp4": "mpegts",
        "mkv.dav": "matroska",
        "plain": "mp4",
        "avi.bin": "avi",
    }
    for name, container in videos.items():
        ffmpeg("-i", film, "-bf", "0", "-c:v", "libx264", "-f", container, folder / name)
    ffmpeg("-i", film, "-r", "25", "-q:v", "3", "-f", "mjpeg", folder / "jpegs.avi")
    pictures = {
        "png.jpg": "PNG",
        "jpeg.png": "JPEG",
        "jpeg.avi": "JPEG",
        "bmp.jpg": "BMP",
        "tiff.jpeg": "TIFF",
        "webp.jpg": "WEBP",
        "photo": "JPEG",
    }
    for name, kind in pictures.items():
        Image.open(picture).save(folder / name, kind)
    shutil.copy(picture, folder / "preview.THM")
    (folder / "notes.txt").write_text("All quiet.\n" * 500)
    ffmpeg("-f", "lavfi", "-i", "sine=d=1", folder / "sound.m4a")
    run = scan(folder)
    assert sorted(event["file"] for event in run.events) == sorted(
        [*videos, "jpegs.avi", *pictures]
    )
    for event in run.events:
        if event["file"] not in pictures:
            assert_is_the_visit(event)
    assert (run.status, run.summary["files"]["ignored"]) == (0, 3)


def test_no_playlist_reaches_the_network_or_another_file(scan, film, tmp_path):
    requests = []
    shutil.copy(film, tmp_path / ".other.mp4")
    with serving(lambda request: requests.append(request.path) or (200, film.read_bytes())) as host:
        entry = "#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\n{}\n#EXT-X-ENDLIST\n"
        lists = {
            "a.m3u8": entry.format(f"http://{host}/a.ts"),
            "b.mp4": entry.format(f"http://{host}/b.ts"),
            "c.mp4": "ffconcat version 1.0\nfile .other.mp4\n",
            "d.avi": f"v=0\nc=IN IP4 127.0.0.1\nm=video {host.split(':')[1]} RTP/AVP 96\n",
        }
        for name, text in lists.items():
            (tmp_path / name).write_text(text)
        run = scan(*(tmp_path / name for name in lists))
    assert (run.status, requests, run.events) == (2, [], [])
    assert len(run.summary["files"]["failed"]) == len(lists)
    assert "c.mp4: it is a playlist" in run.stderr


def test_links_may_loop_and_a_file_keeps_its_own_path(scan, picture, tmp_path):
    folder = tmp_path / "in"
    (folder / "north").mkdir(parents=True)
    shutil.copy(picture, folder / "north" / ("x" * 251 + ".jpg"))
    (folder / "latest").symlink_to("north")
    (folder / "north/up").symlink_to("..")
    (folder / "unmounted").symlink_to("/no/such/disk")
    run = scan(folder, "--sort", tmp_path / "sorted")
    assert [event["file"] for event in run.events] == ["north/" + "x" * 251 + ".jpg"]
    assert [file["file"] for file in run.summary["files"]["failed"]] == ["unmounted"]
    assert "Sorted 1 picture" in run.stdout


@pytest.mark.parametrize(
    ("option", "name", "text", "words"),
    [
        ("--config", "a.toml", "a." * 500_000 + "b = 1", "at most 256 parts"),
        ("--config", "a.toml", "find = " + "[" * 100_000, "nested"),
        ("--config", "a.toml", "fps = 5\r\nrecal = 0.9\r\n", 'line 2: "recal"'),
        ("--labels", "a.txt", "x" * 5_000_000, "is over 4 MB"),
    ],
    ids=["keys", "lists", "mistyped", "large"],
)
def test_a_file_past_a_limit_is_refused(scan, picture, tmp_path, option, name, text, words):
    (tmp_path / name).write_text(text)
    run = scan(picture, option, tmp_path / name)
    assert (run.status, words in run.stderr) == (2, True)
