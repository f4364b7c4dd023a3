"""The subjects of an event, and their paths."""

import pytest
from conftest import PERSON, ffmpeg, probe


@pytest.mark.parametrize("gate", ["off", "motion"])
def test_one_who_waits_behind_a_passing_lorry_is_announced_once(gate, scan, tmp_path):
    graph = (
        f"color=gray:s=320x240:r=5:d=26,noise=c0s=20[wall];color={PERSON}:s=30x60:r=5:d=26[it];"
        "color=white:s=120x120:r=5:d=26,noise=c0s=60[lorry];"
        "[wall][it]overlay=x='min((t-2)*60,150)+max(t-20,0)*60':y=90:enable='gte(t,2)'[scene];"
        "[scene][lorry]overlay=x='min((t-8)*100-120,100)+max(t-16,0)*100':y=60"
    )
    ffmpeg("-filter_complex", graph, "-g", "5", "-pix_fmt", "yuv420p", tmp_path / "wait.mp4")
    run = scan(tmp_path / "wait.mp4", gate=gate)
    (event,) = run.events
    (subject,) = event["subjects"]
    assert [subject["first_s"], subject["last_s"]] == pytest.approx([2, 22.5], abs=1)
    assert subject["direction"] == "right"
    assert float(probe(run.out / event["clip"])["duration"]) > 22


def test_a_path_has_the_frames_and_zones_between_calls(film, scan, tmp_path):
    zones = {"gate": (0, 0.3), "step": (0.33, 0.42), "door": (0.45, 1)}
    (tmp_path / "zones.toml").write_text(
        "".join(
            f"[cameras.porch.zones.{name}]\npolygon = [[{a},0],[{b},0],[{b},1],[{a},1]]\n"
            for name, (a, b) in zones.items()
        )
    )
    options = ["--config", tmp_path / "zones.toml", "--camera", "porch", "--fps", "10"]
    run = scan(film, *options, gate="motion")
    (subject,) = run.events[0]["subjects"]
    assert subject["zones"] == ["gate", "step", "door"]
    asked = {frame / 10 for frame in run.read("detections")["images"][0]["frames_processed"]}
    assert len({time for time, *_ in subject["path"]} - asked) >= 5
    for time, x, *_ in subject["path"]:
        assert 320 * x == pytest.approx(20 + (time - 4) * 120, abs=6)
