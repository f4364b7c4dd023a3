"""Frames that are far apart, and clocks whose zone is in doubt."""

import pytest
from conftest import PERSON, ffmpeg


def time_lapse(path):
    """One frame in 10 s. Matroska goes on stating the ten frames a second that it was made at."""
    graph = (
        f"color=gray:s=320x240:r=10:d=6[wall];color={PERSON}:s=8x12:r=10:d=6[it];"
        "[wall][it]overlay=x='20+t*45':y=30:enable='eq(mod(round(t*10),10),7)',setpts=N*10/TB"
    )
    ffmpeg("-filter_complex", graph, "-fps_mode", "vfr", "-bf", "0", "-pix_fmt", "yuv420p", path)
    return path


@pytest.mark.parametrize("name", ["lapse.mp4", "lapse.mkv"])
def test_every_frame_of_a_time_lapse_is_shown_whatever_rate_it_states(scan, tmp_path, name):
    run = scan(time_lapse(tmp_path / name), "--no-clips", gate="learned")
    assert run.summary["frames"]["taught"] == run.summary["frames"]["analysed"] == 60
    assert run.summary["seconds"]["footage"] >= 590
    assert [event["start_s"] for event in run.events] == [70, 170, 270, 370, 470, 570]
    assert not any(event.get("still") for event in run.events)


def test_a_recall_lets_a_time_lapse_be_skipped_and_audited_by_its_real_time(scan, tmp_path):
    lapse = time_lapse(tmp_path / "lapse.mkv")
    audit = scan(lapse, "--no-clips", "--recall", "0.9", gate="learned").summary["audit"]
    assert audit["skipped"] >= 18
    assert audit["checked"] >= audit["skipped"] // 6


@pytest.mark.parametrize(
    ("start", "end", "found"),
    [
        ("2020-07-14 21:00", "2020-07-14 22:00", ["local.mp4", "utc.mp4"]),
        ("2020-07-14 20:00-06:00", "2020-07-14 21:00-06:00", ["local.mp4", "utc.mp4"]),
        ("2020-07-15 11:00+09:00", "2020-07-15 12:00+09:00", ["local.mp4", "utc.mp4"]),
        ("2020-07-14 22:00", "2020-07-14 23:00", []),
    ],
)
def test_a_window_includes_a_clip_whose_date_may_be_local(scan, film, tmp_path, start, end, found):
    card = tmp_path / "card"
    card.mkdir()
    for name, date in {"local": "2020-07-14T21:31:00Z", "utc": "2020-07-15T02:31:00Z"}.items():
        ffmpeg("-i", film, "-c", "copy", "-metadata", f"creation_time={date}", card / f"{name}.mp4")
    run = scan(card, "--from", start, "--to", end, "--no-clips", env={"TZ": "EST5"})
    assert sorted(event["file"] for event in run.events) == found
