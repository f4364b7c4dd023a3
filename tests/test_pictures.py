"""Skipping pictures, and things that repeat in them."""

import numpy as np
import pytest
from conftest import recording
from PIL import Image

OCCUPIED = ["150", "151", "152", "201"]


def numbers(events):
    return [event["file"][:3] for event in events]


def test_with_recall_pictures_are_skipped_and_never_passed_off_as_checked(skipping):
    assert skipping.status == 0
    assert numbers(skipping.events) == OCCUPIED
    summary = skipping.summary
    images = skipping.read("detections")["images"]
    skipped = [image for image in images if image.get("failure") == "skipped by the gate"]
    assert all(image["detections"] is None for image in skipped)
    assert len(skipped) == summary["pictures"]["skipped"] == 240 - summary["frames"]["taught"] > 50
    assert summary["files"]["failed"] == []
    assert summary["audit"]["checked"] >= 4
    assert (
        f"The gate skipped {len(skipped)} pictures, which the teacher never saw" in skipping.stdout
    )
    assert "not yet verified: this scan had 4 pictures with a subject" in skipping.stdout


def test_without_it_all_are_seen_and_the_summary_says_what_skipping_would_do(scan, card):
    run = scan(card, gate="learned")
    assert numbers(run.events) == OCCUPIED
    assert run.summary["frames"]["taught"] == 240
    assert not any("failure" in image for image in run.read("detections")["images"])
    saved = run.summary["pictures"]["skipping_would_save"]
    assert saved > 30
    assert f"would have saved about {saved} calls and lost about 0 of the 4" in run.stdout


def test_a_recall_of_one_skips_nothing(scan, card, film):
    frames = scan(card, film, "--recall", "1", gate="learned").summary["frames"]
    assert frames["taught"] == frames["analysed"] == 290


@pytest.mark.parametrize("empties", [0, 12])
@pytest.mark.parametrize(("burst", "flagged"), [(1, 0), (5, 0), (40, 40)])
def test_a_box_that_repeats_is_flagged_only_if_its_pixels_do(
    scan, tmp_path, empties, burst, flagged
):
    """Forty pictures have a find at a trough, which looks different after each burst."""
    chance = np.random.default_rng(1)

    def pattern(width, height):
        blocks = chance.integers(40, 215, (height // 10, width // 10, 3), dtype=np.uint8)
        return Image.fromarray(blocks).resize((width, height))

    (tmp_path / "in").mkdir()
    view, images = pattern(320, 240), []
    looks = [pattern(80, 60) for _ in range(40 // burst)]
    if len(looks) == 1:
        view.paste(looks[0], (160, 120))
    box = {"category": "1", "conf": 0.9, "bbox": [0.5, 0.5, 0.25, 0.25]}
    for number in range(-empties, 40):
        picture, name = view.copy(), f"{100 + number:03}.jpg"
        if number >= 0:
            picture.paste(looks[number // burst], (160, 120))
        picture.point(lambda level, gain=1 + number % 3 / 10: level * gain).save(
            tmp_path / "in" / name
        )
        images.append({"file": name, "detections": [box] * (number >= 0)})
    run = scan(tmp_path / "in", teacher=recording(tmp_path / "md.json", ["cow"], images))
    assert len(run.events) == 40
    assert sum("repeats" in event for event in run.events) == flagged
