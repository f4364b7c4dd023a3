"""Scans that leave still parts of a video undecoded."""

import pytest
from conftest import PERSON, ffmpeg


def film(path, seconds, rate, visitor, shown, *encoding):
    ffmpeg(
        *["-f", "lavfi", "-i", f"smptebars=s=320x180:r={rate},hue=s=0"],
        *["-f", "lavfi", "-i", f"color={PERSON}:s=16x48:r={rate}"],
        *["-filter_complex", f"[1]{visitor}[v];[0][v]overlay=144:48:enable='{shown}'"],
        *["-t", str(seconds), "-sc_threshold", "0", "-preset", "veryfast", *encoding, path],
    )
    return path


def test_visits_between_two_keyframes_are_found_as_without_skimming(scan, tmp_path):
    shown = "+".join(f"between(t,{start},{start + 0.7})" for start in (20.5, 42.9, 60.3))
    video = film(tmp_path / "brief.mp4", 80, 15, "null", shown, "-g", "30")
    skimmed = scan(video, "--data-dir", tmp_path / "a", gate="learned")
    plain = scan(video, "--no-skim", gate="learned", out=tmp_path / "plain")
    for run in (skimmed, plain):
        starts = [event["start_s"] for event in run.events]
        assert starts == pytest.approx([20.6, 43, 60.4], abs=0.1)
    frames = skimmed.summary["frames"]
    assert (frames["decoded"], frames["analysed"]) == (1200, 400)
    assert frames["skimmed"] > 200
    assert f"It skimmed {frames['skimmed']} frames" in skimmed.stdout
    assert plain.summary["frames"]["skimmed"] == 0


def test_a_visit_is_timed_alike_in_a_later_segment(scan, tmp_path):
    video = film(tmp_path / "whole.mp4", 60, 15, "null", "between(t,44.5,51.1)", "-g", "30")
    (tmp_path / "in").mkdir()
    for start in (0, 20, 40):
        name = tmp_path / f"in/2024-05-01_10-00-{start:02}.mp4"
        ffmpeg("-ss", str(start), "-i", video, "-t", "19.95", "-c", "copy", name)
    run = scan(tmp_path / "in", "--recheck", "0", gate="learned")
    assert run.summary["frames"]["skimmed"] > 100
    [event] = run.events
    assert (event["start_s"], event["end_s"]) == pytest.approx((4.6, 11), abs=0.1)


def test_audits_catch_what_skimming_misses_and_a_second_pass_finds_it(scan, tmp_path):
    # It fades in too smoothly to make a stroke, and is gone at each keyframe.
    ghost = (
        "format=rgba,geq=r='r(X,Y)':g='g(X,Y)':b='b(X,Y)':a='255*min(1,1.3-1.3*abs(mod(T,2)-1))'"
    )
    video = film(
        tmp_path / "ghost.mp4", 120, 100, ghost, "gte(t,16)", "-g", "200", "-bf", "0", "-qp", "4"
    )
    run = scan(video, gate="learned")
    assert run.summary["frames"]["skimmed"] > 50
    assert run.summary["audit"]["occupied"] > 0
    assert run.summary["second_pass"]["taught"] > 0
    assert run.events[0]["start_s"] < 18
