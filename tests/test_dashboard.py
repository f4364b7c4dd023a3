"""The dashboard of a running `eyelid watch`, in Firefox."""

import json
import time
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from conftest import ffmpeg
from live import Camera, Eyelid, Letter, Mosquitto, Subscriber, wait_until
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

NAME = "<img src=x onerror=alert(1)><b>&amp;" + "w" * 24
TOKEN = "0123456789abcdef0123"


@pytest.fixture(scope="module")
def hub(film, tmp_path_factory):
    arguments = ["watch", film, "--loop", "--camera", NAME]
    folder = tmp_path_factory.mktemp("dashboard")
    with Eyelid(folder, *arguments, env={"EYELID_TOKEN": TOKEN}, token=TOKEN) as hub:
        yield hub


class Page:
    def __init__(self, browser):
        self.browser = browser

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        """Waits until it is shown."""

        def shown():
            return next((each for each in self.all(selector) if each.is_displayed()), None)

        return wait_until(shown, f"the page shows {selector}")

    def ask(self, expression):
        return self.browser.execute_script(f"return {expression}")

    def resize(self, width, height):
        self.browser.browsing_context.set_viewport(
            context=self.browser.current_window_handle, viewport={"width": width, "height": height}
        )

    def sign_in(self, token):
        self.one("#token").send_keys(token, Keys.ENTER)


@pytest.fixture
def stranger(browser, hub):
    """The page before it has the token. No script of it may fail."""
    errors = []
    handler = browser.script.add_javascript_error_handler(lambda error: errors.append(error.text))
    page = Page(browser)
    page.resize(1280, 1000)
    browser.get(hub.url)
    yield page
    browser.delete_all_cookies()
    browser.get("about:blank")
    browser.script.remove_javascript_error_handler(handler)
    assert errors == []


@pytest.fixture
def page(stranger):
    stranger.sign_in(TOKEN)
    stranger.one(".camera[data-state=watching]")
    return stranger


def test_it_asks_for_the_token_once(stranger):
    stranger.sign_in("not the token at all")
    assert stranger.one("#login-error").text == "That is not this hub's token."
    assert stranger.all(".camera") == []
    stranger.sign_in(TOKEN)
    stranger.one(".camera")
    stranger.browser.refresh()
    stranger.one(".camera")
    assert not stranger.all("#login")[0].is_displayed()


def test_a_zone_is_drawn_saved_and_shown(page, hub):
    page.one(".camera .view img")
    page.one(".edit").click()
    page.one("#add-zone").click()
    page.one("#save-zones").click()
    assert "corners" in page.one("#editor-error").text

    drawing = page.one("#drawing")
    width, height = drawing.rect["width"], drawing.rect["height"]
    assert width / height == pytest.approx(4 / 3, abs=0.01)
    actions = ActionChains(page.browser, duration=0)

    def point_at(x, y):
        return actions.move_to_element_with_offset(drawing, (x - 0.5) * width, (y - 0.5) * height)

    for corner in [(0.1, 0.1), (0.9, 0.1), (0.9, 0.6), (0.5, 0.9), (0.3, 0.5)]:
        point_at(*corner).click()
    point_at(0.5, 0.9).click().send_keys(Keys.DELETE)
    point_at(0.3, 0.5).click_and_hold()
    point_at(0.1, 0.6).release().perform()
    page.one("#zone-name").clear()
    page.one("#zone-name").send_keys("<i>door")
    page.one("#zone-labels input").click()
    page.one("#save-zones").click()

    page.one(".camera polygon.watched")
    (zone,) = hub.camera(NAME)["zones"]
    assert (zone["name"], zone["labels"], zone["ignore"]) == ("<i>door", ["person"], False)
    corners = [fraction for corner in zone["polygon"] for fraction in corner]
    assert corners == pytest.approx([0.1, 0.1, 0.9, 0.1, 0.9, 0.6, 0.1, 0.6], abs=0.01)
    page.one(".edit").click()
    assert page.one("#zone-list button").text == "<i>door"


def test_a_hostile_name_stays_text(page):
    assert page.one(".name").text == NAME
    assert page.one(".card .legend").text.startswith(NAME)
    assert page.all("img[src=x]") == []


def test_a_phone_never_scrolls_sideways(page):
    def fits(selector):
        element = page.one(selector)
        return element.get_property("scrollWidth") <= element.get_property("clientWidth") <= 360

    page.resize(360, 740)
    card = page.one(".card")
    assert fits("html")
    assert fits(".camera")
    card.click()
    assert fits("#player")
    page.one("#close").click()
    page.one(".edit").click()
    page.one("#add-zone").click()
    assert fits("#editor")


def test_a_clip_plays_on_while_the_page_updates(page):
    page.one(".card")
    oldest = page.all(".card")[-1]
    oldest.click()
    assert page.one("#player-title b").text == "person"
    video = page.one("#stage video")
    wait_until(lambda: video.get_property("videoWidth") == 320, "the clip has loaded")
    assert "to the right" in page.one("#subjects").text
    wait_until(lambda: page.all("#stage .path") and page.all(".card .path"), "its path is drawn")
    started = video.get_property("currentTime")
    polls = "performance.getEntriesByType('resource').filter(e => /limit=24/.test(e.name)).length"
    before = page.ask(polls)
    wait_until(lambda: page.ask(polls) > before, "the page has updated")
    wait_until(lambda: video.get_property("currentTime") > started + 0.3, "the clip plays")
    page.one("#close").click()
    assert page.browser.switch_to.active_element == oldest


def test_the_picture_is_under_a_heat_map_that_can_be_hidden(page):
    picture, heat = page.one(".camera .view img"), page.one(".camera .heat")
    wait_until(lambda: picture.get_property("naturalWidth"), "the picture has loaded")
    assert heat.rect == picture.rect
    page.one("#show-heat").click()
    assert not heat.is_displayed()


def test_it_loads_nothing_from_elsewhere(page, hub):
    page.one(".card img")
    loaded = page.ask("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert {urlsplit(address).netloc for address in loaded} == {urlsplit(hub.url).netloc}
    for path in {urlsplit(address).path for address in loaded} | {"/"}:
        if path.endswith(("/", ".js", ".css", ".svg")):
            assert b"://" not in hub.get(path).replace(b"http://www.w3.org/2000/svg", b""), path


def test_a_hub_that_is_gone_is_not_shown_as_watching(page, hub):
    hub.kill()
    try:
        assert "cannot be reached" in page.one("#lost").text
        assert page.one(".state").text == "Unknown"
        assert not page.all(".facts")[0].is_displayed()
    finally:
        hub.start()


@pytest.mark.parametrize(("label", "built_in_group"), [("Hedgehog", "other"), ("Van", "vehicle")])
def test_a_label_has_its_teachers_group_or_else_the_built_in_one(
    browser, scan, film, tmp_path, label, built_in_group
):
    def assert_shown_as(group):
        browser.get(hub.url)
        dot = Page(browser).one(f".card .dot.{group}")
        (colour,) = [each["colour"] for each in hub.hub()["groups"] if each["name"] == group]
        channels = tuple(bytes.fromhex(colour[1:]))
        assert dot.value_of_css_property("background-color") == f"rgb{channels}"
        browser.get("about:blank")

    short = tmp_path / "short.mp4"
    ffmpeg("-ss", "3", "-t", "4", "-i", film, short)
    detections = scan(short, "--no-clips").out / "detections.json"
    recorded = json.loads(detections.read_text().replace('"person"', f'"{label}"'))
    recorded["info"]["detector_metadata"]["eyelid_labels"][label]["group"] = "animal"
    detections.write_text(json.dumps(recorded))
    with Eyelid(tmp_path / "first", "watch", short, "--gate", "off", teacher=detections) as hub:
        assert_shown_as("animal")
    # The next teacher lacks the stored event's label.
    with Eyelid(tmp_path / "second", "watch", short, "--gate", "off", data=hub.data) as hub:
        assert_shown_as(built_in_group)


def test_events_are_paged_and_possible_ones_are_shown_on_request(page):
    # Thirty real events would take minutes, so the page's requests for events are answered here.
    page.browser.execute_script("""
        const time = (id) => new Date(Date.now() - 60000 * (31 - id)).toISOString();
        const all = Array.from({length: 30}, (_, index) => 30 - index).map((id) => ({
            id, camera: "yard", labels: [`label ${id}`], score: 0.9, start_s: 0, end_s: 1,
            start_time: time(id), end_time: time(id), snapshot: null, clip: null}));
        const blind = [{camera: "yard", start_time: time(2.2), end_time: time(2.8)}];
        const original = window.fetch;
        window.fetch = async (address, options) => {
            if (!address.startsWith("api/events")) return original(address, options);
            const query = new URLSearchParams(address.split("?")[1]);
            const older = all.filter(({id}) => id < (query.get("before") ?? Infinity));
            const listed = older.slice(0, query.get("limit"));
            return Response.json({blind, more: older.length > listed.length,
                events: listed.filter(({id}) => id !== 29),
                possible: listed.filter(({id}) => id === 29)});
        };""")

    def wait_for(tiles):
        titles = "[...document.querySelectorAll('#event-list b:not(li b)')].map(b => b.textContent)"
        expected = [tile if tile == "Blind" else f"label {tile}" for tile in tiles]
        wait_until(lambda: page.ask(titles) == expected, f"the list is {tiles}")

    wait_for([30, *range(28, 6, -1)])
    assert page.one("#show-possible").text == "Possible events (1)"
    page.one("#show-possible").click()
    wait_for(range(30, 6, -1))
    page.one("#older").click()
    wait_for([6, 5, 4, 3, "Blind", 2, 1])
    page.one("#newer").click()
    wait_for(range(30, 6, -1))


def test_a_hub_that_is_minutes_behind_is_not_shown_as_watching(browser, film, tmp_path):
    with ExitStack() as stack:
        run = stack.enter_context
        broker = run(Mosquitto(tmp_path / "broker"))
        client = run(Subscriber(broker))
        hub = run(Eyelid(tmp_path / "hub", "hub", *broker.options()))
        topic = "eyelid/hub/link/gate/up"
        with Camera(tmp_path / "camera", film, "--loop", "--camera", "gate", *broker.options()):
            hub.wait_for("watching", "gate")
            wait_until(lambda: hub.camera("gate")["frames"]["taught"], "a frame is answered")
            assert hub.call("/health").json() == {"status": "ok"}
        hub.wait_for("offline", "gate")
        # What the camera would say five minutes on, over a link too narrow for its frames.
        status = client.letters(topic, "status")[-1].fields
        status |= {"now": int((time.time() + 300) * 1e6), "waiting": 900, "in_flight": 0}
        status["next_sequence"] += 900
        client.publish(topic, Letter(status).seal())
        hub.wait_for("watching", "gate")

        assert hub.camera("gate")["behind"] is True
        assert hub.camera("gate")["saved"]["calls"] == 0
        assert hub.call("/health").json() == {"status": "degraded"}
        assert 'eyelid_camera_behind{camera="gate"} 1' in hub.get("/metrics").decode()
        browser.get(hub.url)
        page = Page(browser)
        assert page.one(".camera[data-state=behind] .state").text == "Behind"
        assert page.one("#headline").text == "Behind"
        assert "900 frames waiting, 5 min behind" in page.one(".backlog").text
        browser.get("about:blank")
