"""Cameras that were taught in an earlier release: Frigate's, and one fed on standard input."""

import json
import time
from contextlib import ExitStack

import pytest
from conftest import EYELID, ROOT
from live import Eyelid, MjpegServer, Mosquitto, Program, Scene, Subscriber, Tag, wait_until

SWITCH = "frigate/garden/enabled/set"


def teach(data, file, **changes):
    learned = json.loads((ROOT / "tests/stored/wake-format-1.json").read_text())
    (data / "wake").mkdir(parents=True)
    (data / "wake" / file).write_text(json.dumps(learned | changes))


@pytest.mark.parametrize("end", ["kill", "stop"])
def test_frigates_camera_is_switched_and_comes_on_however_the_program_ends(end, tmp_path):
    teach(tmp_path / "data", "frigate_garden-0c4702c1.json", camera="frigate/garden")
    with ExitStack() as stack:
        run = stack.enter_context
        broker = run(Mosquitto(tmp_path / "broker"))
        frigate = run(Subscriber(broker, "frigate/#"))
        tag = run(Tag(frigate))
        options = [
            "--wake-tag",
            "rex",
            "--wake-receiver",
            "porch",
            "--start-up",
            "0.5",
            "--data-dir",
            tmp_path / "data",
        ]
        command = [EYELID, "wake", "frigate", "garden", *options, *broker.options()]
        program = run(Program(tmp_path / "wake", command))
        wait_until(lambda: frigate.payloads("frigate/onConnect"), "it asks what is in view")
        frigate.publish("frigate/camera_activity", json.dumps({"garden": {"objects": []}}))
        frigate.wait_for(SWITCH, b"OFF")
        tag.near = True
        frigate.wait_for(SWITCH, b"ON")
        tag.near = False
        frigate.wait_for(SWITCH, b"OFF")
        getattr(program, end)()
        frigate.wait_for(SWITCH, b"ON")
        assert frigate.payloads(SWITCH) == [b"ON", b"OFF", b"ON", b"OFF", b"ON"]


def test_lines_on_standard_input_wake_it_and_so_does_their_end(tmp_path):
    teach(tmp_path / "data", "garden.json", receivers=["stdin"])
    with MjpegServer(Scene()) as source:
        options = ["--camera", "garden", "--wake-tag", "rex", "--wake-stdin", "--gate", "motion"]
        with Eyelid(tmp_path, "watch", source.url, *options) as hub:

            def send_until(state, rssi):
                def reached():
                    hub.process.stdin.write(f"rex {rssi}\n".encode())
                    return hub.camera("garden")["state"] == state

                wait_until(reached, f"it is {state}", 20)

            hub.process.stdin.write(f"rex\nrex 20\n{time.time() - 60} a rex -50\n".encode())
            send_until("asleep", Tag.FAR_DBM)
            send_until("watching", Tag.NEAR_DBM)
            send_until("asleep", Tag.FAR_DBM)
            readings = hub.camera("garden")["wake"]["readings"]
            assert [readings[fate] for fate in ("malformed", "impossible", "stale")] == [1, 1, 1]
            hub.process.stdin.close()
            hub.wait_for("watching", "garden")
            assert hub.camera("garden")["wake"]["why"] == 'The receiver "stdin" is silent.'


def test_a_camera_that_cannot_be_switched_on_is_never_switched_off(tmp_path):
    with ExitStack() as stack:
        run = stack.enter_context
        broker = run(Mosquitto(tmp_path / "broker"))
        run(Subscriber(broker)).publish("pir", "ON", retain=True)
        options = ["--camera", "garden", "--gate", "motion", "--wake-trigger", "pir"]
        options += ["--power-on", "echo s3cret; exit 3", "--power-off", "touch switched-off"]
        source = run(MjpegServer(Scene()))
        hub = run(Eyelid(tmp_path / "hub", "watch", source.url, *options, *broker.options()))
        hub.wait_for("watching", "garden")
        run(Subscriber(broker)).publish("pir", "OFF")
        hub.wait_for("asleep", "garden")
        assert hub.camera("garden")["trouble"] == "Its power-on command exited with 3."
        assert hub.stop() == 0
        assert not (hub.folder / "switched-off").exists()
        assert "s3cret" not in hub.log
