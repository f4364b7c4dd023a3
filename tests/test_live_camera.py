"""A remote camera with a learned gate is killed, with and without a hub to talk to."""

import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from live import (
    Camera,
    Eyelid,
    Letter,
    MjpegServer,
    Mosquitto,
    Scene,
    Subscriber,
    person_in_frames,
    wait_for_visits,
    wait_until,
)

UP = "eyelid/hub/link/gate/up"
UNTRAINED = 1


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("camera")
    with ExitStack() as stack:
        run = stack.enter_context
        scene = Scene()
        source = run(MjpegServer(scene))
        broker = run(Mosquitto(folder / "broker"))
        subscriber = run(Subscriber(broker))
        hub = run(Eyelid(folder / "hub", "hub", *broker.options()))
        camera = run(Camera(folder / "camera", source.url, "--camera", "gate", *broker.options()))
        hub.wait_for("watching", "gate")
        wait_until(lambda: hub.camera("gate")["gate"]["mode"] == "filtering", "it filters", 120)
        yield SimpleNamespace(scene=scene, subscriber=subscriber, hub=hub, camera=camera)


def test_the_time_that_it_is_dead_is_blind(site):
    hub, scene = site.hub, site.scene
    scene.visit()
    wait_for_visits(hub, "gate", scene.visits)
    site.camera.kill()
    killed = time.time()
    hub.wait_for("offline", "gate")
    assert hub.camera("gate")["occupancy"] is None
    time.sleep(3)
    returned = time.time()
    site.camera.start()
    hub.wait_for("watching", "gate")
    site.subscriber.wait_for("eyelid/hub/cameras/gate/available", b"online")
    assert hub.was_blind("gate", killed + 1, returned - 1)
    assert not hub.was_blind("gate", scene.visits[-1][0], scene.visits[-1][0])
    wait_for_visits(hub, "gate", scene.visits)


def test_it_keeps_its_spool_and_its_gate_over_a_kill_while_the_hub_is_away(site):
    hub, scene, camera = site.hub, site.scene, site.camera
    spool = camera.data / "spool/hub/gate"

    def has_spooled_the_visit():
        times = [Letter.read(path.read_bytes()).fields["time"] for path in spool.glob("*.question")]
        return max(times, default=0) / 1e6 > scene.visits[-1][1]

    assert hub.stop() == 0
    scene.visit()
    wait_until(has_spooled_the_visit, "the visit is on disk")
    old_boot = site.subscriber.letters(UP, "status")[-1].fields["boot"]
    camera.kill()
    killed = time.time()
    time.sleep(3)
    returned, starts = time.time(), camera.log.count("watching")
    camera.start()
    wait_until(lambda: camera.log.count("watching") > starts, "the camera watches again")
    time.sleep(1)
    scene.visit()
    wait_until(has_spooled_the_visit, "the second visit is on disk")

    hub_returned = time.time()
    hub.start()
    events = wait_for_visits(hub, "gate", scene.visits)
    assert hub.was_blind("gate", killed + 1, returned - 1)
    for start, _ in scene.visits:
        assert not hub.was_blind("gate", start + 1, start + 1)
    for event in events:
        assert person_in_frames(hub.get(event["snapshot"])) == [True]
    wait_until(lambda: not list(spool.glob("*.question")), "the spool is empty")

    questions = [letter.fields for letter in site.subscriber.letters(UP, "question")]
    alone = [q for q in questions if q["boot"] > old_boot and q["time"] / 1e6 < hub_returned]
    assert alone
    assert UNTRAINED in {question["doubt"] for question in questions}
    assert UNTRAINED not in {question["doubt"] for question in alone}
    # The hub has kept its own copy.
    wait_until(lambda: hub.camera("gate")["gate"]["mode"] == "filtering", "it still filters")
