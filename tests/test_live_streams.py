"""One `watch`, whose cameras each fail in their own way between the first visit and the third."""

import json
import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from live import (
    FPS,
    Eyelid,
    MediaMtx,
    MjpegServer,
    Mosquitto,
    Publisher,
    Relay,
    Scene,
    Subscriber,
    person_in_frames,
    wait_for_visits,
    wait_until,
)

BROKEN = ["rtsp_killed", "rtsp_stalled", "rtsp_resized", "mjpeg_killed", "mjpeg_stalled"]
UNBROKEN = ["steady", "mjpeg_resized"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("streams")
    with ExitStack() as stack:
        run = stack.enter_context
        scene = Scene(["320x240", "480x270"])
        rtsp, doomed_rtsp = run(MediaMtx(folder / "mediamtx")), run(MediaMtx(folder / "doomed"))
        run(Publisher(rtsp, "steady", scene))
        doomed_publisher = run(Publisher(doomed_rtsp, "doomed", scene))
        resized_publisher = run(Publisher(rtsp, "resized", scene))
        mjpeg, doomed_mjpeg, resized_mjpeg = (run(MjpegServer(scene)) for _ in range(3))
        relays = [run(Relay(rtsp.port)), run(Relay(mjpeg.port))]
        broker = run(Mosquitto(folder / "broker"))
        subscriber = run(Subscriber(broker))
        sources = {
            "steady": rtsp.url("steady"),
            "rtsp_killed": doomed_rtsp.url("doomed"),
            "rtsp_stalled": rtsp.url("steady", port=relays[0].port),
            "rtsp_resized": rtsp.url("resized"),
            "mjpeg_killed": doomed_mjpeg.url,
            "mjpeg_stalled": f"http://127.0.0.1:{relays[1].port}/video.mjpg",
            "mjpeg_resized": resized_mjpeg.url,
        }
        config = folder / "home.toml"
        config.write_text("".join(f"cameras.{n}.source = '{s}'\n" for n, s in sources.items()))
        options = ["--config", config, "--gate", "motion", *broker.options()]
        watch = run(Eyelid(folder / "watch", "watch", *options))
        watch.wait_for("watching", *sources)
        time.sleep(1)
        scene.visit()
        for name in sources:
            wait_for_visits(watch, name, scene.visits)

        broke = time.time()
        for service in (doomed_rtsp, doomed_publisher, doomed_mjpeg, resized_publisher):
            service.kill()
        for relay in relays:
            relay.stall()
        # This visit comes before a stall can be noticed, so the blind time must be backdated.
        time.sleep(2)
        scene.enter()
        time.sleep(2)
        resized_mjpeg.size = resized_publisher.size = "480x270"
        time.sleep(2)
        scene.leave()
        watch.wait_for("blind", *BROKEN)
        for name in BROKEN:
            subscriber.wait_for(f"eyelid/hub/cameras/{name}/available", b"offline")
        during = SimpleNamespace(cameras=watch.cameras(), health=watch.call("/health"))

        mended = time.time()
        for service in (doomed_rtsp, doomed_publisher, doomed_mjpeg, resized_publisher):
            service.start()
        for relay in relays:
            relay.resume()
        watch.wait_for("watching", *sources)
        time.sleep(1)
        scene.visit()
        yield SimpleNamespace(
            watch=watch,
            visits=scene.visits,
            subscriber=subscriber,
            during=during,
            broke=broke,
            mended=mended,
        )


def blind_since_the_first_visit(site, name):
    return [(a, b) for a, b in site.watch.blind(name) if b > site.visits[0][0]]


@pytest.mark.parametrize("name", BROKEN)
def test_a_stream_recovers_by_itself_and_the_break_is_blind(site, name):
    first, _, third = site.visits
    wait_for_visits(site.watch, name, [first, third])
    ((start, end),) = blind_since_the_first_visit(site, name)
    assert start == pytest.approx(site.broke, abs=2)
    assert site.mended - 2 < end < third[0]
    assert site.watch.camera(name)["trouble"] is None


@pytest.mark.parametrize("name", BROKEN)
def test_a_blind_camera_is_unknown_and_never_clear(site, name):
    camera = site.during.cameras[name]
    assert camera["online"] is False
    assert camera["trouble"]
    assert (camera["occupancy"], camera["active"]) == (None, None)
    assert camera["blind"]
    topic = f"eyelid/hub/cameras/{name}"
    site.subscriber.wait_for(f"{topic}/available", b"online")
    watching = [
        json.loads(state)["watching"] for state in site.subscriber.payloads(f"{topic}/state")
    ]
    assert "OFF" in watching[watching.index("ON") :]


@pytest.mark.parametrize("name", UNBROKEN)
def test_neither_a_neighbours_trouble_nor_a_new_size_loses_a_visit(site, name):
    wait_for_visits(site.watch, name, site.visits)
    assert blind_since_the_first_visit(site, name) == []
    assert site.during.cameras[name]["state"] == "watching"


def test_health_is_degraded_only_while_a_camera_is_blind(site):
    assert (site.during.health.status, site.during.health.json()) == (200, {"status": "degraded"})
    assert site.watch.call("/health").json() == {"status": "ok"}


@pytest.mark.parametrize("name", BROKEN + UNBROKEN)
def test_clips_that_meet_a_break_or_a_new_size_still_play(site, name):
    watch = site.watch
    wait_for_visits(watch, name, site.visits[::2] if name in BROKEN else site.visits)
    wait_until(lambda: all(event["clip"] for event in watch.events(name)), f"{name} has clips")
    for event in watch.events(name):
        assert sum(person_in_frames(watch.get(event["clip"]))) >= 15
        assert person_in_frames(watch.get(event["snapshot"])) == [True]


def test_a_camera_with_a_frame_every_two_seconds_is_watched(tmp_path):
    scene = Scene()
    with MjpegServer(scene) as source:
        source.ticks_per_frame = 2 * FPS
        with Eyelid(tmp_path / "watch", "watch", source.url, "--camera", "slow") as watch:
            watch.wait_for("watching", "slow")
            scene.enter()
            assert wait_until(watch.events, "there is an event")[0]["labels"] == ["person"]
            assert "No video" not in watch.log
