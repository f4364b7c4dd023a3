"""`eyelid light`, on footage from its own generator."""

import json
from pathlib import Path

import pytest
from conftest import command, eyelid, ffmpeg, probe


@pytest.fixture(scope="module")
def lamps(tmp_path_factory):
    """Three moving lamps, a steady one and a grille, and the truth about them."""
    path = tmp_path_factory.mktemp("lamps") / "lamps.mp4"
    done = command("light", "generate", path, "--seconds", "1.8", "--message", "<é>\n\x1b[2J")
    return path, json.loads(done.stdout)["lamps"]


@pytest.fixture(scope="module")
def tone(tmp_path_factory):
    """A picture of a lamp at 3.5 kHz."""
    film = tmp_path_factory.mktemp("tone") / "tone.mp4"
    options = ["--lamps", "1", "--tone", "3500", "--size", "120", "--seconds", "0.1", "--no-decoys"]
    truth = json.loads(command("light", "generate", film, *options).stdout)["lamps"][0]
    ffmpeg("-i", film, "-frames:v", "1", film.with_suffix(".png"))
    return film.with_suffix(".png"), truth


def test_three_lamps_give_three_messages_and_nothing_else(lamps, tmp_path):
    path, truth = lamps
    run = eyelid("light", path, out=tmp_path / "out")
    assert run.status == 0
    results = run.read("lamps")
    sources = sorted(results["sources"], key=lambda source: source["bbox"])
    assert [source["messages"] for source in sources] == [[lamp["message"]] for lamp in truth]
    for source, lamp in zip(sources, truth, strict=True):
        assert source["path"][0][1:] == pytest.approx(lamp["bbox"], abs=20)
    assert sorted(lamp["problem"] for lamp in results["unread"]) == ["scenery", "steady"]
    assert probe(run.out / results["files"][0]["annotated"])["nb_frames"] == "54"
    assert "\x1b" not in run.stdout
    assert len(run.stdout.splitlines()) == 5


def test_a_tone_is_named_in_any_colour_and_way_up_and_a_bad_file_loses_nothing(tone, tmp_path):
    picture, truth = tone
    x, y, width, height = truth["bbox"]
    ffmpeg("-i", picture, "-vf", "format=rgb24,lutrgb=r=0:g=0", tmp_path / "blue.png")
    ffmpeg(
        "-display_rotation",
        "90",
        "-i",
        picture.with_suffix(".mp4"),
        "-c",
        "copy",
        tmp_path / "turned.mp4",
    )
    (tmp_path / "broken.jpg").write_text("not a picture")
    run = eyelid("light", tmp_path, "--row-rate", "50000", "--json", out=tmp_path / "out")
    assert run.status == 1
    assert "broken.jpg: " in run.stderr
    results = json.loads(run.stdout)
    assert results == run.read("lamps")
    source = results["sources"][0]
    assert (source["file"], source["message"], source["confirmed"]) == ("blue.png", None, False)
    assert source["hz"] == pytest.approx(truth["hz"], abs=30)
    assert source["bbox"] == pytest.approx(truth["bbox"], abs=10)
    assert probe(run.out / "turned.mp4")["width"] == 720

    ffmpeg("-i", picture, "-vf", "transpose=clock", tmp_path / "side.png")
    run = eyelid("light", tmp_path / "side.png", "--sideways", out=tmp_path / "side")
    (source,) = run.read("lamps")["sources"]
    assert source["bbox"] == pytest.approx([720 - y - height, x, height, width], abs=10)
    assert source["hz"] is None
    assert "--row-rate" in run.stdout


def test_the_published_route_finds_the_same_lamp(tone, tmp_path):
    picture, truth = tone
    run = eyelid("light", picture, "--discover", "edge-boxes-closed", out=tmp_path / "out")
    (source,) = run.read("lamps")["sources"]
    assert source["bbox"] == pytest.approx(truth["bbox"], abs=12)


def test_it_says_when_the_exposure_is_too_long(tmp_path):
    film = tmp_path / "blurred.mp4"
    command("light", "generate", film, "--lamps", "1", "--exposure", "300", "--seconds", "0.5")
    run = eyelid("light", film, "--no-annotate", out=tmp_path / "out")
    assert run.read("lamps")["sources"] == []
    assert "the exposure is too long" in run.stdout.splitlines()[1]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["generate", __file__], "is there already"),
        (["generate", "a.mp4", "--size", "900"], "--size is 900"),
        (["generate", "a.mp4", "--message", "a" * 256], "256 bytes"),
        ([__file__, "--row-rate", "20"], "--row-rate is 20"),
        (["admin:secret@camera/stream"], "rtsp://"),
        ([], "give a picture"),
    ],
)
def test_wrong_usage_is_refused_with_its_cause(arguments, words, tmp_path):
    done = command("light", *arguments, cwd=tmp_path)
    assert (done.returncode, list(Path(tmp_path).iterdir())) == (2, [])
    assert words in done.stderr
    assert "secret" not in done.stderr
