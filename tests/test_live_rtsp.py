"""One film over RTSP, seen at once by `watch`, by a config of cameras, and by camera and hub."""

import base64
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from conftest import eyelid, probe
from live import (
    BROKER_PASSWORD,
    FPS,
    PASSWORD,
    Camera,
    Eyelid,
    MediaMtx,
    MjpegServer,
    Mosquitto,
    Publisher,
    Scene,
    Subscriber,
    make_film,
    person_in_frames,
    span,
    wait_for_visits,
    wait_until,
)

WRONG_PASSWORD = "wr@ng#%/3"
CONFIGURED = ["encoded", "from_file", "from_variable", "from_default_variable", "mjpeg"]
VIEWS = [("watch", "porch"), ("hub", "gate")] + [("config", name) for name in CONFIGURED]


def config(rtsp, mjpeg):
    return f"""
        gate = "motion"
        [cameras.encoded]
        source = "{rtsp.url("small", quote(PASSWORD, safe=""))}"
        [cameras.from_file]
        source = "{rtsp.url("small", None)}"
        password-file = "camera.password"
        [cameras.from_variable]
        source = "{rtsp.url("small", None)}"
        clip-source = "{rtsp.url("sharp", None)}"
        password-env = "PORCH_PASSWORD"
        [cameras.from_default_variable]
        source = "{rtsp.url("small", None)}"
        [cameras.mjpeg]
        source = "{mjpeg.url}"
        [cameras.wrong]
        source = "{rtsp.url("small", WRONG_PASSWORD)}"
    """


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rtsp")
    film = make_film(folder / "film.mp4", 18, "20+mod(t,3)*120", "between(t,6,8)+between(t,15,17)")
    options = ["--teacher", "demo", "--gate", "off", "--data-dir", folder / "scan"]
    scanned = eyelid("scan", film, *options, out=folder / "out").events
    assert len(scanned) == 2
    password = folder / "camera.password"
    password.write_text(PASSWORD + "\n")

    with ExitStack() as stack:
        run = stack.enter_context
        scene = Scene(["320x240", "800x600"])
        rtsp = run(MediaMtx(folder / "mediamtx"))
        run(Publisher(rtsp, "small", scene))
        run(Publisher(rtsp, "sharp", scene, "800x600"))
        mjpeg = run(MjpegServer(scene, password=PASSWORD))
        broker = run(Mosquitto(folder / "broker", tls=True))
        subscriber = run(Subscriber(broker))
        (folder / "home.toml").write_text(config(rtsp, mjpeg))

        typed = ["--mqtt", broker.url(BROKER_PASSWORD), "--mqtt-ca", broker.authority]
        porch = [rtsp.url("small"), "--camera", "porch", "--hub", "house", *typed]
        gate = [rtsp.url("small"), "--camera", "gate", "--clip-source", rtsp.url("sharp", None)]
        gate += ["--password-file", password, *broker.options()]
        env = {"PORCH_PASSWORD": PASSWORD, "EYELID_CAMERA_PASSWORD": PASSWORD}
        hub = ["hub", "--mqtt", broker.url(), "--mqtt-ca", broker.authority]
        programs = {
            "watch": run(Eyelid(folder / "watch", "watch", *porch)),
            "config": run(
                Eyelid(folder / "config", "watch", "--config", folder / "home.toml", env=env)
            ),
            "hub": run(Eyelid(folder / "hub", *hub, env={"EYELID_MQTT_PASSWORD": BROKER_PASSWORD})),
            "camera": run(Camera(folder / "camera", *gate)),
        }
        for program, camera in VIEWS:
            programs[program].wait_for("watching", camera)
        began = scene.play(film)
        visits = [(began + event["start_s"], began + event["end_s"]) for event in scanned]
        yield SimpleNamespace(programs=programs, visits=visits, subscriber=subscriber)


def finished(site, program, camera):
    hub = site.programs[program]
    wait_for_visits(hub, camera, site.visits)
    wait_until(lambda: all(event["clip"] for event in hub.events(camera)), f"{camera} has clips")
    return hub, hub.events(camera)


@pytest.mark.parametrize(("program", "camera"), VIEWS)
def test_the_visits_that_a_scan_finds_come_with_pictures_and_clips(site, program, camera):
    hub, events = finished(site, program, camera)
    for event, (entered, _) in zip(events, site.visits, strict=True):
        assert event["labels"] == ["person"]
        assert person_in_frames(hub.get(event["snapshot"])) == [True]
        seen = person_in_frames(hub.get(event["clip"]))
        marks = "".join(".#"[person] for person in seen)
        # Five seconds either side of the event, which on a busy machine is shorter than the visit.
        assert "." * 30 + "#" * 15 in marks, marks
        assert "#" * 15 + "." * 25 in marks, marks
        begins = span(event)[0] - event["start_s"] + event["clip_start_s"]
        assert begins + (marks.index("." * 30 + "#") + 30) / FPS == pytest.approx(entered, abs=1), (
            marks
        )
    first, last = site.visits[0][0], site.visits[-1][1]
    assert [(a, b) for a, b in hub.blind(camera) if a < last and b > first] == []


@pytest.mark.parametrize(
    ("program", "camera", "width"),
    [("watch", "porch", 320), ("hub", "gate", 800), ("config", "from_variable", 800)],
)
def test_a_sharper_stream_gives_the_clips_and_pictures(site, tmp_path, program, camera, width):
    hub, _ = finished(site, program, camera)

    def widths():
        for event in hub.events(camera):
            for path in (event["clip"], event["snapshot"]):
                (tmp_path / Path(path).name).write_bytes(hub.get(path))
                yield probe(tmp_path / Path(path).name)["width"]

    # A small picture is enlarged, for its captions.
    wait_until(
        lambda: list(widths()) == [width, max(width, 640)] * 2, f"the files are {width} pixels wide"
    )


@pytest.mark.parametrize(("program", "camera"), VIEWS[:2])
def test_a_cold_camera_learns_a_gate_and_shows_its_heat(site, program, camera):
    hub = site.programs[program]
    wait_until(lambda: hub.camera(camera)["gate"]["mode"] == "filtering", f"{camera} filters")

    def glimpse():
        reply = hub.call(f"/api/cameras/{camera}/picture")
        return reply.status == 200 and reply.json()["heat"] and reply.json()

    shown = wait_until(glimpse, "there is a heat map")
    assert len(person_in_frames(base64.b64decode(shown["jpeg"]))) == 1
    assert len(shown["heat"]) == 240
    assert all(0 <= cell <= 1 for cell in shown["heat"])
    wait_until(lambda: hub.camera(camera)["saved"]["calls"] > 0, "calls are saved")
    assert hub.camera(camera)["remote"] == (program == "hub")
    assert hub.hub()["refused"] == 0


def test_a_wrong_password_is_blindness_with_a_reason(site):
    watch, events = finished(site, "config", "from_file")
    camera = watch.camera("wrong")
    assert (camera["state"], camera["online"]) == ("blind", False)
    assert "password" in camera["trouble"]
    assert watch.events("wrong") == []
    assert watch.was_blind("wrong", *span(events[0]))


def telltales():
    """With each end alone, as a parser that splits a URL in the wrong place would leak it."""
    for password in (PASSWORD, WRONG_PASSWORD, BROKER_PASSWORD):
        for form in (password, quote(password, safe="")):
            yield from (form[:6].encode(), form[-6:].encode())
        yield f"admin:{password[:1]}".encode()
        yield base64.b64encode(f"admin:{password}".encode())[:16]


def test_no_password_shows_anywhere(site):
    places = {}
    for program, camera in VIEWS:
        hub, _ = finished(site, program, camera)
        for path in ("/api/cameras", "/api/events", "/metrics", "/health", "/"):
            places[f"{program} {path}"] = hub.get(path)
    for name, program in site.programs.items():
        places[f"{name}'s command line"] = Path(f"/proc/{program.pid}/cmdline").read_bytes()
        # What is stopped no longer changes its files, and has logged everything.
        assert program.stop() == 0
        places[f"{name}'s log"] = program.log.encode()
        files = [path for path in program.data.rglob("*") if path.is_file()]
        assert files
        places |= {path: bytes(path) + path.read_bytes() for path in files}
        program.start()
    messages = site.subscriber.messages[:]
    assert {"eyelid/hub/link/gate/up", "eyelid/house/events"} <= {m.topic for m in messages}
    for number, message in enumerate(messages):
        places[f"{message.topic} {number}"] = message.topic.encode() + message.payload

    leaks = [(place, part) for part in telltales() for place in places if part in places[place]]
    assert leaks == []
