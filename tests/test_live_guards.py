"""Who may use the dashboard, which brokers are trusted, and what wrong usage is told."""

import re
import subprocess
from contextlib import ExitStack

import pytest
from conftest import EYELID
from live import (
    EYELID_CAMERA,
    PASSWORD,
    Camera,
    Eyelid,
    Mosquitto,
    clean_environment,
    free_port,
    make_certificate,
    make_film,
    wait_until,
)

TOKEN = "0123456789abcdef"
ZONES = "/api/cameras/porch/zones"
ZONE = {"name": "step", "polygon": [[0, 0], [1, 0], [1, 1]]}
PRIVATE = ["/api/events", "/api/cameras", "/api/cameras/porch/picture", "/metrics"]


@pytest.fixture(scope="module")
def short(tmp_path_factory):
    path = tmp_path_factory.mktemp("short") / "porch.mp4"
    return make_film(path, 3, "20+t*80", "between(t,1,2.5)")


@pytest.fixture(scope="module")
def watch(short):
    """It has played the file to its end, and has one event."""
    with Eyelid(short.with_name("watch"), "watch", short, "--gate", "off") as watch:
        watch.wait_for("ended", "porch")
        wait_until(lambda: [event for event in watch.events() if event["clip"]], "there is a clip")
        yield watch


def test_a_file_is_played_once_and_the_dashboard_stays_up(watch):
    (event,) = watch.events()
    assert (event["start_s"], event["end_s"]) == pytest.approx((1, 2.4), abs=0.3)
    assert event["open"] is False
    assert watch.call("/").headers["Content-Type"].startswith("text/html")
    assert watch.call("/api/events?camera=shed").json()["events"] == []
    assert watch.call(f"/api/events?before={event['id']}").json()["events"] == []


def test_the_metrics_agree_with_the_api(watch):
    lines = [line for line in watch.get("/metrics").decode().splitlines() if line[0] != "#"]
    assert all(re.fullmatch(r"eyelid_\w+(\{.*\})? \S+", line) for line in lines), lines
    samples = {name: float(value) for name, value in (line.rsplit(" ", 1) for line in lines)}
    frames = watch.camera("porch")["frames"]
    assert frames["analysed"] == 15
    for count in ("analysed", "taught", "dropped"):
        (value,) = [value for name, value in samples.items() if count in name and "porch" in name]
        assert value == frames[count]


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost", 200),
        ("127.0.0.1", 200),
        ("[::1]", 200),
        ("elsewhere.example", 403),
        ("localhost.elsewhere.example", 403),
        ("127.0.0.1.elsewhere.example", 403),
    ],
)
def test_it_answers_only_to_loopbacks_names(watch, host, status):
    for path in ("/", "/api/events", "/" + watch.events()[0]["clip"]):
        assert watch.call(path, headers={"Host": f"{host}:{watch.port}"}).status == status


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_another_sites_page_can_neither_read_nor_change_it(watch, headers):
    for path in [*PRIVATE, "/" + watch.events()[0]["snapshot"]]:
        reply = watch.call(path, headers=headers)
        assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (403, None)
    assert watch.call(ZONES, "PUT", {"zones": [ZONE]}, headers).status == 403
    assert watch.camera("porch")["zones"] == []


def test_its_own_page_can_change_zones_but_only_to_sensible_ones(watch):
    own = {"Origin": watch.url, "Sec-Fetch-Site": "same-origin"}
    line = ZONE | {"polygon": [[0, 0], [1, 1]]}
    for body in (b"{", b"[]", {"zones": [line]}, {"zones": [ZONE | {"labels": ["unicorn"]}]}):
        reply = watch.call(ZONES, "PUT", body, own)
        assert (reply.status, list(reply.json())) == (400, ["error"])
    assert watch.call("/api/cameras/shed/zones", "PUT", {"zones": [ZONE]}, own).status == 404
    assert watch.call(ZONES, "PUT", {"zones": [ZONE]}, own).status == 200
    wait_until(lambda: watch.camera("porch")["zones_edited"], "the zones are edited")
    assert [zone["name"] for zone in watch.camera("porch")["zones"]] == ["step"]
    assert watch.call(ZONES, "DELETE", headers=own).status == 200
    wait_until(lambda: watch.camera("porch")["zones"] == [], "the zones are reset")


@pytest.mark.parametrize(
    "path",
    [
        "/events.db",
        "/clips/../events.db",
        "/clips/..%2fevents.db",
        "/clips/%2e%2e/%2e%2e/%2e%2e/%2e%2e/private.mp4",
        "/clips/../../../../private.mp4",
        "/clips/{outside}",
        "/{outside}",
    ],
)
def test_no_path_leads_to_any_other_file(watch, path):
    outside = watch.folder / "private.mp4"
    outside.write_text("private")
    assert (watch.data / "live/hub/clips/../../../../private.mp4").samefile(outside)
    assert watch.call(path.format(outside=outside)).status in (400, 404)


@pytest.mark.parametrize("given", ["file", "environment"])
def test_a_token_guards_all_but_the_page_and_health(short, tmp_path, given):
    (tmp_path / "token").write_text(TOKEN + "\n")
    options = ["--token-file", tmp_path / "token"] if given == "file" else []
    env = {} if given == "file" else {"EYELID_TOKEN": TOKEN}
    with Eyelid(tmp_path / "watch", "watch", short, "--gate", "off", *options, env=env) as watch:
        assert [watch.call(path).status for path in ("/", "/health")] == [200, 200]
        for wrong in ("", TOKEN[:-1], TOKEN + "0"):
            headers = {"Authorization": f"Bearer {wrong}"} if wrong else {}
            for path in [*PRIVATE, "/snapshots/1.jpg", "/clips/1.mp4"]:
                assert watch.call(path, headers=headers).status == 401
            assert watch.call(ZONES, "PUT", {"zones": []}, headers).status == 401
            refused = watch.call("/api/session", "POST", {"token": wrong})
            assert (refused.status, refused.headers["Set-Cookie"]) == (401, None)

        bearer = {"Authorization": f"Bearer {TOKEN}"}
        assert watch.call("/api/events", headers=bearer | {"Host": "nas.example"}).status == 200
        cookie = watch.call("/api/session", "POST", {"token": TOKEN}).headers["Set-Cookie"]
        assert "HttpOnly" in cookie
        session = {"Cookie": cookie.split(";")[0]}
        assert watch.call("/api/events", headers=session).status == 200
        foreign = session | {"Origin": "http://elsewhere.example"}
        assert watch.call("/api/events", headers=foreign).status == 403
        assert watch.stop() == 0
        assert TOKEN not in watch.log


@pytest.mark.parametrize(
    ("mistake", "named"),
    [("authority", "--mqtt-ca"), ("host", "certificate"), ("password", "password")],
)
def test_a_broker_that_is_not_trusted_or_not_trusting_is_named(short, tmp_path, mistake, named):
    with ExitStack() as stack:
        run = stack.enter_context
        certified = "DNS:broker.example" if mistake == "host" else "IP:127.0.0.1"
        broker = run(Mosquitto(tmp_path / "broker", tls=True, certified=certified))
        if mistake == "authority":
            broker.authority = make_certificate(tmp_path / "other")
        if mistake == "password":
            broker.password_file.write_text("not it")
        hub = run(Eyelid(tmp_path / "hub", "hub", *broker.options()))
        camera = run(Camera(tmp_path / "camera", short, "--loop", *broker.options()))
        wait_until(lambda: named in " ".join(hub.hub()["problems"]), f"the hub blames the {named}")
        wait_until(lambda: named in camera.log, f"the camera blames the {named}")
        assert hub.call("/health").status == 503
        assert "New client connected" not in broker.log


# A mistake is found before anything is opened, so nothing need listen at these addresses.
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("watch", "source"),
        ("watch missing.mp4", "missing.mp4"),
        ("watch FILM --listen 0.0.0.0:0", "token"),
        ("watch FILM --listen nonsense", "--listen"),
        ("watch FILM --token-file short.token", "16"),
        ("watch FILM --token-file missing.token", "missing.token"),
        ("watch FILM FILM --camera porch", "--camera"),
        ("watch FILM --keep-gb -1", "keep-gb"),
        (r"watch FILM --hub a\b", "--hub"),
        ("watch FILM --find unicorn", "unicorn"),
        ("watch FILM --webhook nonsense", "webhook"),
        ("watch --config mistyped.toml", "sorce"),
        ("watch --config unset.toml", "password-env"),
        ("watch RTSP --password-file missing.password", "missing.password"),
        ("watch FILM --mqtt NOT_MQTT", "mqtt://"),
        ("watch FILM --no-such-option NOT_MQTT", "--no-such-option"),
        ("hub", "--mqtt"),
        ("hub --mqtt MQTTS --mqtt-ca missing.pem", "missing.pem"),
        ("camera FILM", "--mqtt"),
        ("camera --mqtt MQTTS", "SOURCE"),
        ("camera FILM NOT_MQTT --mqtt MQTTS", "not expected: rtsp://"),
    ],
)
def test_wrong_usage_is_named(short, tmp_path, line, message):
    address = f"127.0.0.1:{free_port()}"
    words = {
        "FILM": short,
        "RTSP": f"rtsp://admin@{address}/small",
        "MQTTS": f"mqtts://eyelid:{PASSWORD}@{address}",
        "NOT_MQTT": f"rtsp://admin:{PASSWORD}@{address}",
    }
    (tmp_path / "short.token").write_text(TOKEN[:15])
    (tmp_path / "mistyped.toml").write_text(f"cameras.a.sorce = '{words['NOT_MQTT']}'")
    (tmp_path / "unset.toml").write_text(
        f"[cameras.a]\nsource = '{words['RTSP']}'\npassword-env = 'NO_SUCH_PASSWORD'"
    )
    arguments = [words.get(word, word) for word in line.split()]
    if arguments[0] == "camera":
        command = [EYELID_CAMERA, *arguments[1:]]
    else:
        listen = [] if "--listen" in arguments else ["--listen", "127.0.0.1:0"]
        command = [EYELID, *arguments, "--teacher", "demo", *listen]
    done = subprocess.run(
        command, capture_output=True, text=True, cwd=tmp_path, env=clean_environment(), timeout=60
    )
    assert done.returncode == 2
    assert message in done.stderr
    assert "Dashboard:" not in done.stderr
    assert PASSWORD[-6:] not in done.stdout + done.stderr
