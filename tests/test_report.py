"""The report, opened from disk in Firefox."""

import json
import math
import re
import shutil

import pytest
from conftest import ffmpeg, recording
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait


class Page:
    def __init__(self, browser, folder):
        self.browser = browser
        browser.get("about:blank")
        browser.get((folder / "report.html").as_uri())

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def titles(self):
        return [title.text for title in self.all("#events .card b")]

    def colour(self, selector):
        colour = self.one(selector).value_of_css_property("background-color")
        return tuple(int(channel) for channel in re.findall(r"\d+", colour)[:3])

    def wait_until(self, condition):
        WebDriverWait(self.browser, 30).until(lambda _: condition())


@pytest.fixture
def page(browser, demo):
    return Page(browser, demo.out)


def test_it_shows_each_event_with_its_picture_and_place_in_time(page, demo):
    assert page.one("h1").text == demo.stdout.splitlines()[0]
    assert page.titles() == ["person", "dog", "car", "person"]
    page.wait_until(lambda: all(image.get_property("naturalWidth") for image in page.all("img")))
    track = page.one(".track").rect
    starts = [180 * (mark.rect["x"] - track["x"]) / track["width"] for mark in page.all(".mark")]
    assert starts == pytest.approx([event["start_s"] for event in demo.events], abs=1)
    assert "car 1" in page.one("#scenery").text
    assert not page.one("#state").is_displayed()


def test_it_draws_each_subjects_path_and_says_where_it_went(page, demo):
    subjects = [subject for event in demo.events for subject in event["subjects"]]
    page.wait_until(lambda: len(page.all("#view .path")) == len(subjects) == 4)
    view, line = page.one("#view").rect, page.one("#view .path polyline").rect
    feet = [x + width / 2 for _, x, _, width, _ in subjects[0]["path"]]
    assert line["width"] / view["width"] == pytest.approx(max(feet) - min(feet), abs=0.05)
    page.all("#events .card")[0].click()
    page.wait_until(lambda: page.all("#stage .path"))
    assert "to the right" in page.one("#subjects").text


def test_it_needs_no_network(demo):
    html = (demo.out / "report.html").read_text().replace("http://www.w3.org/2000/svg", "")
    assert "://" not in html


def test_a_clip_plays_and_the_arrows_step_through_events(page):
    page.all(".mark")[1].click()
    assert page.one("#player-title").text == "dog"
    video = page.one("#stage video")
    page.wait_until(lambda: video.get_property("videoWidth") == 640)
    started = video.get_property("currentTime")
    page.wait_until(lambda: video.get_property("currentTime") > started + 0.3)
    ActionChains(page.browser).send_keys(Keys.ARROW_RIGHT).perform()
    assert page.one("#player-title").text == "car"
    page.one("#close").click()
    page.wait_until(lambda: page.all("video") == [])


def test_filtering_by_label_outlives_a_reload(page):
    page.one("#labels [value=person]").click()
    page.browser.refresh()
    assert page.titles() == ["person", "person"]
    assert len(page.all(".mark")) == 2
    page.one("#clear").click()
    assert len(page.titles()) == 4


def test_dragging_a_box_over_the_door_leaves_only_the_caller(page):
    view = page.one("#view")
    width, height = view.rect["width"], view.rect["height"]
    drag = ActionChains(page.browser).move_to_element_with_offset(view, 0.2 * width, -0.2 * height)
    drag.click_and_hold().move_by_offset(0.1 * width, 0.15 * height).release().perform()
    assert page.one("#events h2").text == "Events (1 of 4)"
    assert "at 2:20" in page.one("#events .card").text


def test_cameras_failures_and_odd_names_are_shown_as_text(browser, scan, film, picture, tmp_path):
    name = "<img src=x onerror=alert(1)><!--<script>"
    for camera, source in ((name, film), ("<", picture)):
        (tmp_path / "in" / camera).mkdir(parents=True)
        shutil.copy(source, tmp_path / "in" / camera)
    (tmp_path / "in" / "<" / "script>.mp4").touch()
    page = Page(browser, scan(tmp_path / "in").out)
    assert "</script>.mp4 could not be scanned: the file is empty" in page.one("#problems").text
    assert len(page.titles()) == 2
    Select(page.one("#camera")).select_by_index(2)
    assert f"{name}/film.mp4" in page.one("#events .cards").text
    assert len(page.titles()) == 1


def test_skipped_pictures_and_the_recall_are_shown_for_what_they_are(browser, skipping):
    page = Page(browser, skipping.out)
    assert len(page.all(".track .skipped")) == skipping.summary["pictures"]["skipped"]
    assert page.one("#skipped-key").is_displayed()
    assert "which the teacher never saw" in page.one("#pictures").text
    assert "not yet verified" in page.one("#recall").text
    assert "before it was trained" in page.one("#gate").text


def test_a_fixed_thing_is_one_card_that_opens_on_its_pictures(browser, scan, picture, tmp_path):
    (tmp_path / "in").mkdir()
    for number in range(25):
        shutil.copy(picture, tmp_path / f"in/{number}.jpg")
    page = Page(browser, scan(tmp_path / "in").out)
    assert page.one("h1").text == (
        "Found 25 events in 25 pictures; 25 of them show only 1 fixed thing that repeats."
    )
    assert page.titles() == []
    (card,) = page.all("#fixtures .card")
    card.click()
    assert page.titles() == ["person"] * 25


def test_the_headline_the_chips_and_events_json_count_alike(browser, scan, picture, tmp_path):
    stump, elsewhere = [0.14, 0.125, 0.094, 0.25], [0.6, 0.6, 0.2, 0.2]
    sights = [("1", 0.9, stump)] * 22 + [("1", 0.15, stump)] * 2
    sights += [("1", 0.9, elsewhere)] * 3 + [("2", 0.9, elsewhere)] + [("2", 0.15, elsewhere)] * 4
    (tmp_path / "in").mkdir()
    images = []
    for number, (category, score, box) in enumerate(sights):
        shutil.copy(picture, tmp_path / f"in/{number}.jpg")
        detection = {"category": category, "conf": score, "bbox": box}
        images.append({"file": f"{number}.jpg", "detections": [detection]})
    run = scan(tmp_path / "in", teacher=recording(tmp_path / "md.json", ["person", "dog"], images))
    assert len(run.events) == run.summary["events"] == 26
    assert len(run.read("events")["possible"]) == 6
    page = Page(browser, run.out)
    assert page.one("h1").text.startswith("Found 26 events in 32 pictures; 22 of them show only")
    assert (
        page.one("#details").text
        == "Seen: person in 25, dog in 1. The teacher was unsure of 6 more."
    )
    assert [chip.text for chip in page.all("#labels button")] == ["person 25", "dog 1"]
    assert [page.one(f"#{part} h2").text for part in ("events", "possible")] == [
        "Events (26)",
        "Possible (6)",
    ]
    assert (len(page.titles()), page.one("#events .grouped").text[-3:]) == (4, "22.")
    page.one("#labels [value=person]").click()
    assert page.one("#events h2").text == "Events (25 of 26)"


@pytest.mark.parametrize(("medium", "frames"), [("picture", "1 frame"), ("film", "10 frames")])
def test_a_scan_that_finds_nothing_wanted_says_what_else_was_there(
    browser, scan, request, tmp_path, medium, frames
):
    footage = request.getfixturevalue(medium)
    run = scan(footage, "--find", "dog")
    words = f"not looked for: person in {frames}."
    assert (run.events, words in run.stdout) == ([], True)
    assert run.summary["not_looked_for"] == {"person": int(frames.split()[0])}
    assert words in Page(browser, run.out).one("#details").text
    assert scan(footage, "--no-clips", out=tmp_path / "all").summary["not_looked_for"] == {}


def test_zones_are_drawn_and_filter_the_events(browser, scan, demo, tmp_path):
    (tmp_path / "site.toml").write_text(
        "[cameras.yard.zones]\n"
        "'<b>door'.polygon = [[0.7, 0.55], [0.8, 0.55], [0.8, 0.7], [0.7, 0.7]]\n"
        "drive.polygon = [[0, 0.75], [0.6, 0.75], [0.6, 1], [0, 1]]"
    )
    arguments = ["--config", tmp_path / "site.toml", "--camera", "yard", "--fps", "1", "--no-clips"]
    page = Page(browser, scan(demo.out.parent / "eyelid/demo.mp4", *arguments).out)
    assert len(page.all("#view polygon")) == 2
    assert page.titles() == ["person", "dog", "car", "person"]
    Select(page.one("#zone")).select_by_value("<b>door")
    assert [badge.text for badge in page.all("#events .badge")] == ["<b>door"]


def test_a_label_has_its_teachers_group_and_the_colour_of_its_box(browser, scan, picture, tmp_path):
    detection = {"category": "1", "conf": 0.9, "bbox": [0.1, 0.1, 0.5, 0.5]}
    images = [{"file": picture.name, "detections": [detection]}]
    teacher = recording(tmp_path / "md.json", ["Hedgehog"], images)
    labels = {"Hedgehog": {"group": "animal", "threshold": 0.5}}
    info = {"info": {"detector_metadata": {"eyelid_labels": labels}}}
    teacher.write_text(json.dumps(json.loads(teacher.read_text()) | info))
    run = scan(picture, teacher=teacher)
    page = Page(browser, run.out)
    colour = page.colour(".card .dot.animal")
    assert page.colour(".mark") == page.colour("#labels .dot") == colour
    ffmpeg("-i", run.out / run.events[0]["snapshot"], "-pix_fmt", "rgb24", tmp_path / "pixels.rgb")
    pixels = (tmp_path / "pixels.rgb").read_bytes()
    assert sum(math.dist(pixels[i : i + 3], colour) < 12 for i in range(0, len(pixels), 3)) > 500

    # The page has no colour of its own to fall back on.
    html, written = (run.out / "report.html").read_text(), f"#{bytes(colour).hex()}"
    assert html.count(written) == 1
    (run.out / "report.html").write_text(html.replace(written, "#010203"))
    assert Page(browser, run.out).colour(".card .dot") == (1, 2, 3)


def test_it_holds_none_of_the_dashboards_code_or_controls(page, demo):
    assert "fetch(" not in (demo.out / "report.html").read_text()
    assert page.all("#login, #cameras, #editor") == []


def test_a_running_scans_page_fills_in_by_itself(browser, demo, tmp_path):
    finished = (demo.out / "report.html").read_text()
    report = tmp_path / "report.html"
    report.write_text(finished.replace('"state":"finished"', '"state":"running"'))
    page = Page(browser, tmp_path)
    assert "still running" in page.one("#state").text
    report.write_text(finished)
    page.wait_until(
        lambda: browser.execute_script("return document.getElementById('state').hidden")
    )


def test_a_hundred_thousand_pictures_make_a_page_of_few_elements(browser, skipping, tmp_path):
    before, data, after = re.split(
        r'(?s)(?<=id="results">)(.*?)(?=</script>)', (skipping.out / "report.html").read_text()
    )
    results = json.loads(data)
    file, event = results["files"][0], results["events"][0]
    results["files"] = [file | {"name": f"{n}.jpg", "start_time": None} for n in range(100_000)]
    results["events"] = [event | {"file": f"{n}.jpg"} for n in range(0, 100_000, 10)]
    (tmp_path / "report.html").write_text(before + json.dumps(results) + after)
    page = Page(browser, tmp_path)
    assert page.one("#events h2").text == "Events (10000)"
    assert browser.execute_script("return document.querySelectorAll('*').length") < 8000
    assert len(page.all("#events .card")) == 60
    page.one("#events .more").click()
    assert len(page.all("#events .card")) == 120
