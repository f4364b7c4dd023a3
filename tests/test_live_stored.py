"""A hub's folder and a camera's spool, as each released format left them."""

import tarfile

from conftest import ROOT
from live import Camera, Eyelid, Mosquitto, free_port, person_in_frames, wait_until


def test_format_1_opens_with_its_event_its_zones_and_its_spooled_visit(tmp_path):
    data = tmp_path / "data"
    with tarfile.open(ROOT / "tests/stored/live-format-1.tar.xz") as stored:
        stored.extractall(data, filter="data")
    unplugged = f"http://127.0.0.1:{free_port()}"
    with (
        Mosquitto(tmp_path / "broker") as broker,
        Eyelid(
            tmp_path / "hub", "hub", "--keep-days", "99999", *broker.options(), data=data
        ) as hub,
    ):
        assert [event["zones"] for event in hub.events()] == [["step"]]
        assert [zone["name"] for zone in hub.camera("gate")["zones"]] == ["step"]
        options = ["--camera", "gate", *broker.options()]
        with Camera(tmp_path / "camera", unplugged, *options, data=data) as camera:
            wait_until(lambda: [e for e in hub.events()[1:] if e["clip"]], "the spool is delivered")
            assert "damaged" not in camera.log
        assert len(hub.events()) == 2
        for event in hub.events():
            assert person_in_frames(hub.get(event["snapshot"])) == [True]
            assert any(person_in_frames(hub.get(event["clip"])))
