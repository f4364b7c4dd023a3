"""A hub's folder and a camera's spool, as each released format left them."""

import sqlite3
import tarfile
from contextlib import closing, contextmanager

from conftest import ROOT
from live import Camera, Eyelid, Mosquitto, free_port, person_in_frames, wait_until


def unpack(number, data):
    with tarfile.open(ROOT / f"tests/stored/live-format-{number}.tar.xz") as stored:
        stored.extractall(data, filter="data")
    return data


@contextmanager
def hub_of(data):
    with Mosquitto(data.parent / "broker") as broker:
        options = ["--keep-days", "99999", *broker.options()]
        with Eyelid(data.parent / "hub", "hub", *options, data=data) as hub:
            yield hub, broker


def test_format_1_opens_with_its_event_its_zones_and_its_spooled_visit(tmp_path):
    data = unpack(1, tmp_path / "data")
    unplugged = f"http://127.0.0.1:{free_port()}"
    with hub_of(data) as (hub, broker):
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
    with closing(sqlite3.connect(data / "live/hub/events.db")) as database:
        assert database.execute("PRAGMA user_version").fetchall() == [(2,)]
        seen = "SELECT DISTINCT camera, label FROM observations JOIN sightings ON observation = id"
        assert database.execute(seen).fetchall() == [("gate", "person")]


def test_format_2_opens_with_its_events_and_zones(tmp_path):
    data = unpack(2, tmp_path / "data")
    with hub_of(data) as (hub, _):
        assert [zone["name"] for zone in hub.camera("gate")["zones"]] == ["step"]
        assert [event["labels"] for event in hub.events()] == [["person"], ["person"]]
        assert [subject["zones"] for subject in hub.events()[1]["subjects"]] == [["step"]]
        for event in hub.events():
            assert person_in_frames(hub.get(event["snapshot"])) == [True]
            assert any(person_in_frames(hub.get(event["clip"])))


def test_a_damaged_file_in_format_1_is_salvaged_and_then_migrated(tmp_path):
    data = unpack(1, tmp_path / "data")
    file = data / "live/hub/events.db"
    with closing(sqlite3.connect(file)) as database:
        ((page,),) = database.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'ballast'")
    with file.open("r+b") as opened:
        opened.seek((page - 1) * 4096)
        opened.write(b"\xa5" * 4096)
    with hub_of(data) as (hub, _):
        assert "events.damaged-1.db" in hub.hub()["notices"][0]
        assert [event["zones"] for event in hub.events()] == [["step"]]
        assert [zone["name"] for zone in hub.camera("gate")["zones"]] == ["step"]
