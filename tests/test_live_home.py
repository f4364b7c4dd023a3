"""What a home hears from two hubs on one broker: discovery, sensors, events and a webhook.

`house` is a `watch` with the camera `porch`, and serves the remote `gate`. `farm` serves `barn`.
"""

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
    Webhook,
    person_in_frames,
    wait_for_visits,
    wait_until,
)

PORCH = "eyelid/house/cameras/porch"
DISCOVERY = "homeassistant/device/eyelid_house_porch/config"
LEFT = [[0, 0], [0.5, 0], [0.5, 1], [0, 1]]
RIGHT = [[0.5, 0], [1, 0], [1, 1], [0.5, 1]]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    with ExitStack() as stack:
        run = stack.enter_context
        scenes = {name: Scene() for name in ("porch", "gate", "barn")}
        urls = {name: run(MjpegServer(scene)).url for name, scene in scenes.items()}
        broker = run(Mosquitto(folder / "broker"))
        subscriber = run(Subscriber(broker))
        webhook = run(Webhook())
        (folder / "home.toml").write_text(
            f"find = ['person', 'vehicle']\nwebhook = '{webhook.url}'\n"
            f"[cameras.porch]\nsource = '{urls['porch']}'\n"
            f"zones.step.polygon = {LEFT}\nzones.drive.polygon = {RIGHT}\n"
        )
        common = broker.options()
        config = ["--config", folder / "home.toml", "--gate", "motion"]
        house = run(Eyelid(folder / "house", "watch", "--hub", "house", *config, *common))
        farm = run(Eyelid(folder / "farm", "hub", "--hub", "farm", *common, data=house.data))
        cameras = {
            name: run(
                Camera(folder / name, urls[name], "--camera", name, "--hub", hub, *broker.options())
            )
            for name, hub in (("gate", "house"), ("barn", "farm"))
        }
        house.wait_for("watching", "porch", "gate")
        farm.wait_for("watching", "barn")
        time.sleep(1)
        yield SimpleNamespace(
            scenes=scenes,
            broker=broker,
            subscriber=subscriber,
            webhook=webhook,
            house=house,
            farm=farm,
            cameras=cameras,
        )


def wait_for_sensors(site, **wanted):
    def reached():
        return wanted.items() <= json.loads(site.subscriber.last(f"{PORCH}/state") or "{}").items()

    wait_until(reached, f"the sensors are {wanted}")


def announced(site, hub):
    return [json.loads(payload) for payload in site.subscriber.payloads(f"eyelid/{hub}/events")]


def test_discovery_is_retained_and_names_only_what_is_published(site):
    with Subscriber(site.broker) as late:
        for topic in ("eyelid/house/status", f"{PORCH}/available"):
            late.wait_for(topic, b"online")
        state = json.loads(wait_until(lambda: late.last(f"{PORCH}/state"), "there is a state"))
        text = wait_until(lambda: late.last(DISCOVERY), "there is discovery").decode()
    assert {"eyelid/house/status", DISCOVERY} <= {m.topic for m in late.messages if m.retained}
    sensors = {"person", "person_active", "vehicle", "step_person", "drive_person", "watching"}
    assert sensors | {"calls_saved", "bytes_saved"} <= state.keys()

    discovery = json.loads(text)
    assert discovery["device"]["identifiers"]
    assert discovery["origin"]["name"]
    entities = list(discovery["components"].values())
    assert len({entity["unique_id"] for entity in entities}) == len(entities)
    # A sensor for each key of the state, and the picture.
    assert len(entities) == len(state) + 1
    for key in state:
        assert sum(f"'{key}'" in entity.get("value_template", "") for entity in entities) == 1
    for topic in ("eyelid/house/status", f"{PORCH}/available", f"{PORCH}/snapshot"):
        assert f'"{topic}"' in text


def test_discovery_is_repeated_when_home_assistant_starts(site):
    earlier = len(wait_until(lambda: site.subscriber.payloads(DISCOVERY), "there is discovery"))
    site.subscriber.publish("homeassistant/status", "online")
    wait_until(lambda: site.subscriber.payloads(DISCOVERY)[earlier:], "discovery is repeated")


def test_a_visit_moves_the_sensors_of_its_zone_and_is_announced_both_ways(site):
    scene = site.scenes["porch"]
    wait_for_sensors(site, person="OFF", person_active="OFF", drive_person="OFF", watching="ON")
    site.webhook.status = 503
    scene.enter("right")
    wait_for_sensors(
        site, person="ON", person_active="ON", drive_person="ON", step_person="OFF", vehicle="OFF"
    )
    assert site.house.camera("porch")["occupancy"] == {"person": True, "vehicle": False}
    wait_until(lambda: site.webhook.refused, "the webhook is tried")
    site.webhook.status = 200
    time.sleep(1)
    scene.leave()
    wait_for_sensors(site, person="OFF", person_active="OFF", drive_person="OFF")
    event = wait_for_visits(site.house, "porch", scene.visits)[-1]
    assert event["zones"] == ["drive"]
    assert person_in_frames(site.subscriber.last(f"{PORCH}/snapshot")) == [True]

    def story(messages):
        told = [m for m in messages if m["event"]["id"] == event["id"]]
        return told if told and told[-1]["event"]["clip"] else None

    told = wait_until(lambda: story(announced(site, "house")), "the clip is announced")
    assert [(m["type"], m["event"]["open"]) for m in told] == [
        ("new", True),
        ("end", False),
        ("update", False),
    ]
    assert told[-1]["event"] == site.house.events("porch")[-1]
    assert wait_until(lambda: story(site.webhook.posts), "the webhook has caught up") == told
    assert {m.qos for m in site.subscriber.messages if m.topic == "eyelid/house/events"} == {1}


def test_hubs_divide_the_cameras_and_their_zones_can_be_edited(site):
    zones = [{"name": "lane", "polygon": RIGHT}]
    assert site.house.call("/api/cameras/gate/zones", "PUT", {"zones": zones}).status == 200
    gate, barn = site.scenes["gate"], site.scenes["barn"]
    gate.enter("right")
    barn.visit()
    gate.leave()
    (event,) = wait_for_visits(site.house, "gate", gate.visits)
    assert event["zones"] == ["lane"]
    wait_for_visits(site.farm, "barn", barn.visits)
    assert (set(site.house.cameras()), set(site.farm.cameras())) == ({"porch", "gate"}, {"barn"})
    assert site.house.events("barn") == site.farm.events("gate") == []
    assert {message["event"]["camera"] for message in announced(site, "farm")} == {"barn"}
    assert "lane_person" in json.loads(site.subscriber.last("eyelid/house/cameras/gate/state"))


def test_last_wills_make_a_camera_and_then_its_hub_unavailable(site):
    farm, subscriber = site.farm, site.subscriber
    available = "eyelid/farm/cameras/barn/available"
    subscriber.wait_for(available, b"online")
    assert farm.call("/api/cameras/barn", "DELETE").status >= 400
    site.cameras["barn"].kill()
    subscriber.wait_for(available, b"offline")
    farm.wait_for("offline", "barn")
    assert farm.camera("barn")["occupancy"] is None

    assert farm.call("/api/cameras/barn", "DELETE").status == 200
    subscriber.wait_for("homeassistant/device/eyelid_farm_barn/config", b"")
    assert farm.cameras() == {}

    farm.kill()
    subscriber.wait_for("eyelid/farm/status", b"offline")
    with Subscriber(site.broker) as late:
        late.wait_for("eyelid/farm/status", b"offline")
        late.wait_for("eyelid/house/status", b"online")
    assert site.house.stop() == 0
    subscriber.wait_for("eyelid/house/status", b"offline")
