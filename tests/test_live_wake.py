"""A camera learns a tag from receivers on a real broker, sleeps, and wakes for its visits."""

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
    Tag,
    person_in_frames,
    wait_for_visits,
    wait_until,
)
from selenium.webdriver.common.by import By

NAMES = ("garden", "gate")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """One view, for a camera of `watch` and for an `eyelid-camera`."""
    folder = tmp_path_factory.mktemp("wake")
    with ExitStack() as stack:
        run = stack.enter_context
        scene = Scene()
        sources = [run(MjpegServer(scene)) for _ in NAMES]
        broker = run(Mosquitto(folder / "broker"))
        tag = run(Tag(run(Subscriber(broker, "nothing"))))
        power = folder / "power"
        (folder / "home.toml").write_text(
            f'[cameras.garden]\nsource = "{sources[0].url}"\n[cameras.garden.wake]\n'
            f'tags = ["rex"]\nreceivers = ["porch"]\n'
            f'power-on = "echo on >> {power}"\npower-off = "echo off >> {power}"\n'
        )
        options = broker.options()
        hub = run(Eyelid(folder / "hub", "watch", "--config", folder / "home.toml", *options))
        waking = ["--wake-tag", Tag.ADDRESS, "--wake-receiver", "shed"]
        run(Camera(folder / "camera", sources[1].url, "--camera", "gate", *waking, *options))
        hub.wait_for("watching", *NAMES)
        yield SimpleNamespace(
            scene=scene, sources=sources, broker=broker, tag=tag, hub=hub, power=power
        )


def visit(site):
    site.tag.near = True
    time.sleep(2.5)
    site.scene.visit(2.5)
    site.tag.near = False


def count_naps(site):
    switched = site.power.read_text().split()
    assert switched == ["on", "off"] * (len(switched) // 2)
    return len(switched) // 2


def test_it_stays_awake_until_it_has_learned_and_then_decodes_nothing(site):
    hub = site.hub
    time.sleep(8)
    while not all(hub.camera(name)["wake"]["ready"] for name in NAMES):
        assert len(site.scene.visits) < 12, hub.cameras()
        visit(site)
        time.sleep(7)
        if len(site.scene.visits) < 4:
            assert all(hub.camera(name)["asleep_s"] == 0 for name in NAMES)
    hub.wait_for("asleep", *NAMES)
    wait_until(lambda: not any(source.viewers for source in site.sources), "both have hung up", 2)
    before = [source.frames_sent for source in site.sources]
    analysed = hub.camera("garden")["frames"]["analysed"]
    time.sleep(4)
    assert [source.frames_sent for source in site.sources] == before
    assert hub.camera("garden")["frames"]["analysed"] == analysed
    assert count_naps(site) >= 1  # More, if it learned sooner than the other.
    assert hub.camera("garden")["occupancy"] is None
    assert json.loads(hub.get("/health")) == {"status": "ok"}


def test_it_wakes_for_each_visit_and_its_naps_are_neither_blind_nor_watched(site):
    hub, scene = site.hub, site.scene
    naps = count_naps(site)
    for _ in range(2):
        visit(site)
        hub.wait_for("asleep", *NAMES)
        time.sleep(1)
    for name in NAMES:
        event = wait_for_visits(hub, name, scene.visits)[-1]
        assert person_in_frames(hub.get(event["snapshot"])) == [True]
        assert len(hub.camera(name)["asleep"]) >= 3
        assert all(end < scene.visits[0][0] for _, end in hub.blind(name))
        clip = wait_until(lambda name=name: hub.events(name)[-1]["clip"], "it has a clip")
        assert any(person_in_frames(hub.get(clip)))
    assert count_naps(site) == naps + 2


def test_the_dashboard_shows_the_state_the_curve_and_the_energy(site, browser):
    browser.get(site.hub.url)
    curves = wait_until(lambda: browser.find_elements(By.CSS_SELECTOR, ".curve .waking"), "curves")
    assert len(curves) == len(NAMES)
    card = browser.find_element(By.CSS_SELECTOR, ".camera")
    assert "Asleep for" in card.find_element(By.CSS_SELECTOR, ".sleep").text
    # So few naps may not yet have paid for the waking.
    wait_until(lambda: "of energy saved" in card.text, "it has saved energy")
    assert "watched throughout" not in card.text
    assert card.find_elements(By.CSS_SELECTOR, ".track .nap")
    curve = dict(site.hub.camera("garden")["wake"]["tags"][0]["curve"])
    assert curve[Tag.NEAR_DBM] > 5 * curve[Tag.FAR_DBM]


def test_it_wakes_when_the_broker_dies_and_remembers_over_a_restart(site):
    hub = site.hub
    site.broker.kill()
    wait_until(lambda: hub.camera("garden")["wake"]["why"] == "The broker is away.", "it says so")
    wait_until(lambda: all(source.viewers for source in site.sources), "both are awake", 5)
    hub.kill()
    site.broker.start()
    hub.start()
    hub.wait_for("asleep", *NAMES)
    assert hub.stop() == 0
    assert site.power.read_text().split()[-2:] == ["off", "on"]
