"""Files as recorders and people really make them."""

import shutil
import struct

import pytest
from conftest import assert_is_the_visit, ffmpeg, probe

VIDEOS = {
    "h265.mp4": ["-c:v", "libx265", "-x265-params", "log-level=none"],
    "ten_bit.mkv": ["-pix_fmt", "yuv420p10le"],
    "reordered.mkv": ["-c", "copy"],
    "reordered.avi": ["-c:v", "mpeg4", "-bf", "2", "-q:v", "3"],
    "odd_size.avi": ["-vf", "scale=321:181", "-c:v", "mjpeg", "-q:v", "3"],
    "late_clock.ts": ["-c", "copy", "-output_ts_offset", "5000"],
    "variable_rate.mkv": ["-vf", "select='gte(t,4)+not(mod(n,5))'", "-fps_mode", "vfr"],
    "interlaced.ts": ["-vf", "fps=20,tinterlace=interleave_top", "-flags", "+ilme+ildct"],
    "stopped_clock.mkv": ["-bf", "0", "-bsf:v", "setts=ts=0"],
    "coarse_clock.mkv": ["-bf", "0", "-bsf:v", "setts=ts='floor(TS*TB)/TB'"],
    "no_container.h264": ["-c", "copy"],
}


@pytest.mark.parametrize("name", VIDEOS)
def test_any_video_gives_the_same_event_and_a_clip_for_a_browser(scan, film, tmp_path, name):
    ffmpeg("-i", film, *VIDEOS[name], tmp_path / name)
    run = scan(tmp_path / name)
    (event,) = run.events
    assert_is_the_visit(event)
    assert bool(run.summary["files"]["warnings"]) == name.startswith("no_container")
    clip = probe(run.out / event["clip"])
    assert (clip["codec_name"], clip["pix_fmt"]) == ("h264", "yuv420p")
    (again,) = scan(run.out / event["clip"], out=tmp_path / "again").events
    assert_is_the_visit(again, 4 - event["clip_start_s"])


def test_jpegs_end_to_end_are_a_video_and_an_avif_is_a_picture(scan, film, picture, tmp_path):
    ffmpeg("-i", film, "-r", "25", "-q:v", "3", tmp_path / "a.mjpeg")
    ffmpeg("-i", picture, "-cpu-used", "8", tmp_path / "b.avif")
    run = scan(tmp_path)
    video, still = run.events
    assert_is_the_visit(video)
    assert (still["file"], still["clip"]) == ("b.avif", None)


def test_a_clock_that_restarts_carries_on(scan, film, tmp_path):
    ffmpeg("-i", film, "-c", "copy", tmp_path / "part.ts")
    (tmp_path / "joined.ts").write_bytes((tmp_path / "part.ts").read_bytes() * 2)
    first, second = scan(tmp_path / "joined.ts").events
    assert_is_the_visit(first)
    assert_is_the_visit(second, 14)


def test_a_gap_in_the_recording_parts_two_visits(scan, film, tmp_path):
    ffmpeg("-i", film, "-vf", "setpts='PTS+gte(T,5)*60/TB'", "-fps_mode", "vfr", tmp_path / "a.mkv")
    run = scan(tmp_path / "a.mkv")
    assert [round(event["start_s"]) for event in run.events] == [4, 65]
    assert run.summary["seconds"]["footage"] < 10


def test_a_video_cut_short_is_used_with_a_warning(scan, film, tmp_path):
    cut = tmp_path / "cut.mp4"
    ffmpeg("-i", film, "-c", "copy", "-movflags", "+faststart", cut)
    cut.write_bytes(cut.read_bytes()[: cut.stat().st_size * 3 // 4])
    run = scan(cut)
    assert (run.status, len(run.events)) == (0, 1)
    assert "its end is missing" in run.stderr
    assert "1 file gave warnings" in run.stdout


def first_box(run):
    return run.read("detections")["images"][0]["detections"][0]["bbox"]


def test_a_turned_video_is_scanned_upright(scan, film, tmp_path):
    ffmpeg("-display_rotation", "-90", "-i", film, "-c", "copy", tmp_path / "turned.mp4")
    left, top, _, _ = first_box(scan(tmp_path / "turned.mp4"))
    assert left > 0.5 > top


def with_exif(jpeg, orientation=1, taken="2021:03:04 05:06:07"):
    def entry(tag, kind, count, value):
        return struct.pack("<HHII", tag, kind, count, value)

    main = struct.pack("<H", 2) + entry(0x112, 3, 1, orientation) + entry(0x8769, 4, 1, 38)
    camera = struct.pack("<H", 1) + entry(0x9003, 2, 20, 56)
    exif = b"Exif\0\0II*\0\x08\0\0\0" + main + bytes(4) + camera + bytes(4)
    exif += taken.encode() + b"\0"
    return jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + jpeg[2:]


@pytest.mark.parametrize(
    ("orientation", "right", "low", "lying"),
    [
        (1, False, False, False),
        (2, True, False, False),
        (3, True, True, False),
        (4, False, True, False),
        (5, False, False, True),
        (6, True, False, True),
        (7, True, True, True),
        (8, False, True, True),
    ],
)
def test_exif_turns_and_dates_a_picture(scan, picture, tmp_path, orientation, right, low, lying):
    (tmp_path / "a.jpg").write_bytes(with_exif(picture.read_bytes(), orientation))
    run = scan(tmp_path / "a.jpg")
    left, top, width, height = first_box(run)
    assert (left > 0.5, top > 0.5, width > height) == (right, low, lying)
    assert run.events[0]["start_time"] == "2021-03-04T05:06:07.000"


def test_a_card_is_one_camera_in_the_order_of_capture(scan, film, picture, tmp_path):
    names = [
        "DCIM/101RECNX/IMG_0001.JPG",
        "DCIM/100RECNX/IMG_9999.JPG",
        "DCIM/100RECNX/IMG_0001.JPG",
    ]
    for site in ("north", "south"):
        for name, hour in zip(names, (10, 9, 12), strict=True):
            path = tmp_path / "in" / site / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(with_exif(picture.read_bytes(), taken=f"2021:03:04 {hour:02}:00:00"))
    clip = tmp_path / "in/north/DCIM/100RECNX/IMG_0002.MP4"
    ffmpeg("-i", film, "-c", "copy", "-metadata", "creation_time=2021-03-04T11:00:00Z", clip)
    found = [
        (event["camera"], event["start_time"][11:13]) for event in scan(tmp_path / "in").events
    ]
    assert found == [("north", hour) for hour in ("09", "10", "11", "12")] + [
        ("south", hour) for hour in ("09", "10", "12")
    ]


def test_every_picture_in_a_folder_is_seen_and_a_repeating_box_is_flagged(scan, picture, tmp_path):
    card = tmp_path / "card"
    card.mkdir()
    for number in range(18):
        shutil.copy(picture, card / f"IMG_{number:04}.JPG")
    ffmpeg("-i", picture, "-pix_fmt", "rgb48be", card / "deep.png")
    (card / "short.jpg").write_bytes(picture.read_bytes()[: picture.stat().st_size * 2 // 3])
    ffmpeg("-i", picture, "-pix_fmt", "gray", card / "without_colour.png")
    run = scan(card, gate="learned")
    assert run.summary["frames"] == {
        "decoded": 21,
        "analysed": 21,
        "skimmed": 0,
        "taught": 21,
        "close_looks": 0,
    }
    assert [event.get("repeats") for event in run.events] == [True] * 20
    assert [warning["file"] for warning in run.summary["files"]["warnings"]] == ["short.jpg"]
