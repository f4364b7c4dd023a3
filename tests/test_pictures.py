"""Skipping pictures."""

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
