"""`eyelid wake simulate` and `eyelid wake replay`, and mistakes in setting up a sleeping camera."""

import json
import math
import os
import random
import shutil
from pathlib import Path

import pytest
from conftest import ROOT, command, eyelid

MEASURES = {"accuracy", "recall", "energy", "confusion_energy"}


def pacing(seconds):
    """Rows of time, signal and distance, for a tag that walks up to a camera every 40 s."""
    noise = random.Random(1)
    for tick in range(4 * seconds):
        distance = 1 + 19 * abs(tick / 4 % 40 - 20) / 20
        yield tick / 4, round(-40 - 25 * math.log10(distance) + noise.gauss(0, 3), 1), distance


@pytest.fixture
def site(tmp_path):
    folder = tmp_path / "site"
    folder.mkdir()
    rows = "".join(f"{time},shed,rex,{rssi},{x},0\n" for time, rssi, x in pacing(200))
    for track in ("monday", "tuesday"):
        (folder / f"{track}.csv").write_text("time_s,receiver,tag,rssi_dbm,x_m,y_m\n" + rows)
    (folder / "split.csv").write_text("track,split\nmonday,train\ntuesday,test\n")
    (folder / "cameras.csv").write_text(
        "receiver,x_m,y_m,aim_x_m,aim_y_m,range_m,fov_deg\nshed,0,0,1,0,5,90\n"
    )
    return folder


def test_the_simulation_scores_and_plots_every_policy(tmp_path):
    run = eyelid("wake", "simulate", "--runs", "3", "--json", out=tmp_path / "out")
    assert run.status == 0, run.stderr
    policies = json.loads(run.stdout)["policies"]
    assert {"always", "rnd", "gt", "s2gpr", "periodic", "eyelid"} <= set(policies)
    assert all(set(scores) >= MEASURES for scores in policies.values())
    assert policies["always"]["energy_j"] == 10
    assert policies["eyelid"]["accuracy"] > 0.8 > policies["rnd"]["accuracy"]
    for plot in ("curve", "accuracy", "energy", "confusion-energy"):
        assert "eyelid" in (run.out / f"{plot}.svg").read_text()


def test_a_site_and_one_labelled_file_of_it_agree(site, tmp_path):
    rows = "".join(f"{time},shed,rex,{rssi},{int(x <= 5)}\n" for time, rssi, x in pacing(400))
    (tmp_path / "log.csv").write_text("time_s,receiver,tag,rssi_dbm,in_view\n" + rows)
    scores = []
    for source in (site, tmp_path / "log.csv"):
        run = eyelid("wake", "replay", source, "--json", out=tmp_path / f"out-{source.name}")
        assert run.status == 0, run.stderr
        scores.append(json.loads(run.stdout)["policies"]["eyelid"])
        assert scores[-1]["recall"] > 0.7
        assert scores[-1]["energy"] < 0.45
        assert scores[-1]["visits_seen"] == scores[-1]["visits"] == 5
    assert scores[0]["accuracy"] == pytest.approx(scores[1]["accuracy"], abs=0.03)


def test_one_bad_track_or_row_loses_nothing_else(site, tmp_path):
    clean = eyelid("wake", "replay", site, "--json", out=tmp_path / "clean")
    (site / "sunday.csv").write_bytes("time_s,rssi_dbm\n".encode("utf-16"))
    with (site / "split.csv").open("a") as split, (site / "tuesday.csv").open("a") as track:
        split.write("sunday,test\n")
        track.write("3,shed,rex,#N/A,1,0\n")
    run = eyelid("wake", "replay", site, "--json", out=tmp_path / "out")
    assert run.status == 1
    assert "sunday.csv has no column called rssi_dbm. It must be CSV in UTF-8" in run.stderr
    assert "tuesday.csv, line 802" in run.stderr
    assert json.loads(run.stdout)["policies"] == json.loads(clean.stdout)["policies"]


@pytest.mark.skipif("EYELID_DATA" not in os.environ, reason="EYELID_DATA is not set")
@pytest.mark.parametrize(
    ("name", "slots", "visible", "visits"),
    [("office", 12 * 706, 1315, 37), ("flat", 6 * 704, 548, 16)],
)
def test_the_recordings_get_the_labels_that_they_list(name, slots, visible, visits, tmp_path):
    folder = Path(os.environ["EYELID_DATA"]) / "radio" / name
    always = eyelid("wake", "replay", folder, out=tmp_path / "out").read("results")["policies"][
        "always"
    ]
    assert always["accuracy"] == round(visible / slots, 4)
    assert always["visits"] == visits


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("watch /dev/video0 --wake-tag rex", "needs --mqtt"),
        ("watch /dev/video0 --power-on true", "give a --wake-tag or a --wake-trigger"),
        ("watch /dev/video0 --wake-trigger a/#/b", "is not an MQTT topic"),
        ("watch /dev/video0 --wake-tag AA:BB,aabb", "given twice"),
        ("watch /dev/video0 --wake-tag rex --wake-stdin --power-off true", "needs a --power-on"),
        ("wake frigate + --wake-tag rex", "cannot be the start of Frigate's topics"),
        ("wake frigate garden --wake-tag rex", "give Frigate's broker"),
    ],
)
def test_mistakes_are_named(arguments, cause, tmp_path):
    done = command(*arguments.split(), "--data-dir", tmp_path)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


def test_what_was_learned_is_listed_and_forgotten_with_its_camera(tmp_path):
    (tmp_path / "wake").mkdir()
    shutil.copy(ROOT / "tests/stored/wake-format-1.json", tmp_path / "wake/garden.json")
    listed = command("cameras", "list", "--data-dir", tmp_path).stdout
    assert listed == "garden\n  radio: 1 of 1 tag learned, from 1 receiver\n"
    assert command("cameras", "forget", "garden", "--data-dir", tmp_path).returncode == 0
    assert not list((tmp_path / "wake").iterdir())
