"""`eyelid eval`."""

import json
import random
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from conftest import EYELID, command, eyelid


def test_the_lab_is_found_through_a_link_and_is_named_when_missing(tmp_path):
    def replay_help(program):
        words = [program, "wake", "replay", "--help"]
        return subprocess.run(words, capture_output=True, text=True, check=False)

    (tmp_path / "link").symlink_to(EYELID)
    assert "--latency" in replay_help(tmp_path / "link").stdout
    alone = replay_help(shutil.copy(EYELID, tmp_path))
    assert alone.returncode == 2
    assert f"could not run {tmp_path}/eyelid-lab" in alone.stderr


def test_every_policy_is_scored_on_the_same_footage(film, tmp_path):
    run = eyelid(
        "eval", "gate", film, "--teacher", "demo", "--recall", "0.98", out=tmp_path / "out"
    )
    assert run.status == 0
    calls, sizes, events = run.read("results")["sections"]
    rows = {row["Policy"]: row for row in calls["rows"]}
    assert list(rows) == ["All", "Eyelid", "Periodic", "Motion", "Frigate-style", "Published"]
    assert all(row["Visits"] == row["Caught"] == 1 for row in rows.values())
    assert rows["All"]["Calls"] == 50 > rows["Eyelid"]["Calls"] == rows["Periodic"]["Calls"]
    assert rows["All"]["MB sent"] > 2 * rows["Eyelid"]["MB sent"] > 0
    assert rows["Eyelid"]["CPU"] > rows["Eyelid"]["Training"] / 2 > 0
    assert sizes["rows"][1]["Up to 33% (1 visit)"] == 1
    assert events["rows"][1]["Splits"] == 0
    assert "| Frigate-style" in run.stdout
    plot = ElementTree.parse(run.out / "calls-recall.svg")
    assert len(plot.findall(".//{*}polyline")) == len(rows)


def write_photos(folder):
    """Cats are red squares, cows green ones, and nothing else has any colour."""
    chance = random.Random(1)
    (folder / "images").mkdir(parents=True)
    images, annotations = [], []
    for number in range(240):
        pixels = [bytes([chance.randrange(60, 120)] * 3) for _ in range(16 * 16)]
        if number % 2:
            x, y, species = chance.randrange(11), chance.randrange(11), number // 2 % 2
            for row in range(y, y + 5):
                colour = (b"\xff\0\0", b"\0\xff\0")[species]
                pixels[16 * row + x : 16 * row + x + 5] = [colour] * 5
            annotations.append({"image_id": number, "category_id": species, "bbox": [x, y, 5, 5]})
        (folder / f"images/{number}.ppm").write_bytes(b"P6 16 16 255\n" + b"".join(pixels))
        images.append({"id": number, "file_name": f"{number}.ppm", "width": 16, "height": 16})
    categories = [{"id": 0, "name": "cat"}, {"id": 1, "name": "cow"}]
    labels = {"images": images, "annotations": annotations, "categories": categories}
    (folder / "instances.json").write_text(json.dumps(labels))


def test_every_published_experiment_runs_and_draws_its_plots(tmp_path):
    write_photos(tmp_path / "photos")
    arguments = ["--draws", "1", "--effort", "0.05"]
    run = eyelid("eval", "paper", tmp_path / "photos", *arguments, out=tmp_path / "out")
    assert run.status == 0
    sections = {section["title"]: section for section in run.read("results")["sections"]}
    assert len(sections) == 9
    plots = [name for section in sections.values() for name in section["plots"]]
    assert sorted(plots) == sorted(path.stem for path in run.out.glob("*.svg"))
    assert all(
        ElementTree.parse(run.out / f"{name}.svg").findall(".//{*}polyline") for name in plots
    )
    assert sections["Distillation, and the objectness-only loss"]["rows"][0]["AUC"] > 0.95
    shares = [row["Of the largest"] for row in sections["Sizes and latency"]["rows"]]
    assert [round(share) for share in shares] == [6, 25, 100]
    assert "Published: flat with the buffer, growing without. That appeared here." in run.stdout


def test_a_folder_that_is_not_coco_is_refused(tmp_path):
    done = command("eval", "paper", tmp_path, cwd=tmp_path)
    assert done.returncode == 2
    assert "instances.json" in done.stderr


def test_the_published_tracking_evaluation_runs_on_generated_lamps(tmp_path):
    options = ["--only", "trackers,alarm", "--effort", "0.07"]
    run = eyelid("eval", "track", *options, out=tmp_path / "out")
    screening, drift, alarm = (section["rows"] for section in run.read("results")["sections"])
    verdicts = {row["Tracker"]: row["Screening"] for row in screening}
    assert len(verdicts) == 9
    assert verdicts["KCF"] == verdicts["MOSSE"] == "misses scale"
    for row in drift:
        sides = [row[side] for side in ("Top", "Bottom", "Left", "Right")]
        assert row["m"] == pytest.approx(sum(sides) / 4)
        if row["Tracker"] == "eyelid-outline":
            assert sides == pytest.approx([10] * 4, abs=7)
    assert all(row["t-test, false"] > 10 * row["Alarm, false"] for row in alarm)
    assert len(list(run.out.glob("gaps-*.svg"))) >= 3
