"""Live cameras that read lamps, and publish them."""

import json

import pytest
from conftest import EYELID, command
from live import Camera, Eyelid, Mosquitto, Program, Subscriber, wait_until

TOPIC = "eyelid/hub/cameras/hall/lamps"


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    path = tmp_path_factory.mktemp("lamps") / "lamps.mp4"
    options = ["--lamps", "2", "--message", "Hi", "--tone", "3500", "--seconds", "1.5"]
    assert command("light", "generate", path, *options).returncode == 0
    return path


def assert_published(program, subscriber):
    def names():
        for payload in subscriber.payloads(TOPIC):
            sources = json.loads(payload)["sources"]
            if {lamp["message"] or round(lamp["hz"] or 0, -2) for lamp in sources} == {"Hi", 3500}:
                return sources
        return None

    wait_until(names, "both lamps are published")
    assert "lamp" in program.log
    assert '"Hi"' in program.log
    program.kill()
    wait_until(
        lambda: not json.loads(subscriber.last(TOPIC))["watching"], "the lamps are taken back"
    )


@pytest.mark.parametrize("program", ["camera", "watch", "light"])
def test_lamps_are_published_for_as_long_as_the_camera_lives(program, film, tmp_path):
    config = tmp_path / "lamps.toml"
    config.write_text(f'[cameras.hall]\nsource = "{film}"\nlamps = {{ row-rate = 50000 }}\n')
    with Mosquitto(tmp_path / "broker") as broker, Subscriber(broker, TOPIC) as subscriber:
        options = [film, "--camera", "hall", "--row-rate", "50000", *broker.options()]
        if program == "camera":
            process = Camera(tmp_path / program, *options, "--loop")
        elif program == "watch":
            process = Eyelid(
                tmp_path / program,
                "watch",
                "--config",
                config,
                "--loop",
                "--gate",
                "motion",
                *broker.options(),
            )
        else:
            process = Program(
                tmp_path / program, [EYELID, "light", *options, "--out", tmp_path / "out"]
            )
        with process:
            assert_published(process, subscriber)
