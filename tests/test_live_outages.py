"""The broker and the hub are killed under one camera, which sees everything all along."""

import json
import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from live import (
    Camera,
    Eyelid,
    MjpegServer,
    Mosquitto,
    Scene,
    Subscriber,
    person_in_frames,
    span,
    wait_for_visits,
    wait_until,
)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outages")
    with ExitStack() as stack:
        run = stack.enter_context
        scene = Scene()
        source = run(MjpegServer(scene))
        broker = run(Mosquitto(folder / "broker"))
        subscriber = run(Subscriber(broker))
        hub = run(Eyelid(folder / "hub", "hub", *broker.options()))
        run(Camera(folder / "camera", source.url, "--camera", "gate", *broker.options()))
        hub.wait_for("watching", "gate")
        time.sleep(1)
        yield SimpleNamespace(scene=scene, broker=broker, subscriber=subscriber, hub=hub)


def assert_nothing_is_lost(site):
    """Over every visit so far, so that a later outage may not harm an earlier event either."""
    hub, visits = site.hub, site.scene.visits
    events = wait_for_visits(hub, "gate", visits)
    wait_until(
        lambda: all(end < visits[0][0] for _, end in hub.blind("gate")),
        "the time that the camera spooled is no longer blind",
    )
    wait_until(lambda: hub.hub()["problems"] == [], "the hub has no problems")
    assert hub.hub()["refused"] == 0
    return events


def test_a_visit_while_the_broker_is_away_arrives_with_its_true_time(site):
    site.broker.kill()
    wait_until(lambda: "broker" in " ".join(site.hub.hub()["problems"]), "the broker is missed")
    health = site.hub.call("/health")
    assert (health.status, health.json()["status"]) == (503, "failing")
    site.scene.visit()
    time.sleep(3)
    seen = len(site.subscriber.messages)
    site.broker.start()
    assert_nothing_is_lost(site)
    # The broker has forgotten what was retained.
    wanted = {
        "eyelid/hub/status",
        "eyelid/hub/cameras/gate/available",
        "eyelid/hub/cameras/gate/state",
        "homeassistant/device/eyelid_hub_gate/config",
    }
    wait_until(
        lambda: wanted <= {message.topic for message in site.subscriber.messages[seen:]},
        "all that is retained is published again",
    )


def test_a_visit_while_the_hub_is_away_arrives_with_its_picture_and_clip(site):
    hub = site.hub
    hub.kill()
    site.subscriber.wait_for("eyelid/hub/status", b"offline")
    site.scene.visit()
    time.sleep(3)
    hub.start()
    event = assert_nothing_is_lost(site)[-1]

    def announced():
        return [json.loads(payload) for payload in site.subscriber.payloads("eyelid/hub/events")]

    wait_until(
        lambda: ("new", event["id"]) in [(m["type"], m["event"]["id"]) for m in announced()],
        "the event is announced",
    )
    wait_until(lambda: all(event["clip"] for event in hub.events()), "every event has its clip")
    for event in hub.events():
        assert person_in_frames(hub.get(event["snapshot"])) == [True]
        assert sum(person_in_frames(hub.get(event["clip"]))) >= 15


@pytest.mark.parametrize("victim", ["hub", "broker"])
def test_a_kill_in_the_middle_of_a_visit_leaves_it_one_event(site, victim):
    hub = site.hub
    site.scene.enter()
    (begun,) = wait_until(lambda: [e for e in hub.events() if e.get("open")], "a visit begins")
    getattr(site, victim).kill()
    time.sleep(2)
    getattr(site, victim).start()
    returned = time.time()
    wait_until(lambda: span(hub.events()[-1])[1] > returned, "the visit is followed again")
    site.scene.leave()
    event = assert_nothing_is_lost(site)[-1]
    assert (event["id"], event["start_time"]) == (begun["id"], begun["start_time"])
