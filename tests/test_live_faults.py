"""A hub goes on through faults of its teacher, its webhook, its database and its network."""

import json
import shutil
import time
from contextlib import ExitStack

import pytest
from conftest import command, serving
from live import (
    Camera,
    Eyelid,
    MediaMtx,
    MjpegServer,
    Mosquitto,
    Publisher,
    Scene,
    free_port,
    make_film,
    wait_for_visits,
    wait_until,
)
from test_servers import DeepStack


@pytest.fixture(scope="module")
def short(tmp_path_factory):
    path = tmp_path_factory.mktemp("short") / "porch.mp4"
    return make_film(path, 3, "20+t*80", "between(t,1,2.5)")


@pytest.fixture(scope="module")
def watched(short):
    """A data folder with one event, a gate and a spool."""
    with Eyelid(short.with_name("watch"), "watch", short) as watch:
        wait_until(lambda: [event for event in watch.events() if event["clip"]], "there is a clip")
        assert watch.stop() == 0
    return watch.data


def test_a_remote_cameras_visit_outlasts_an_outage_of_the_teacher(tmp_path):
    scene, teacher = Scene(), DeepStack()
    with ExitStack() as stack:
        run = stack.enter_context
        server = f"deepstack:http://{run(serving(teacher))}"
        broker = run(Mosquitto(tmp_path / "broker"))
        hub = run(Eyelid(tmp_path / "hub", "hub", *broker.options(), teacher=server))
        source = run(MjpegServer(scene))
        run(Camera(tmp_path / "camera", source.url, "--camera", "gate", *broker.options()))
        hub.wait_for("watching", "gate")
        wait_until(lambda: hub.camera("gate")["frames"]["taught"] > 1, "the empty view is known")
        teacher.fault = lambda _: (200, {"success": False})
        wait_until(lambda: hub.call("/health").status == 503, "the teacher is down")
        scene.visit()
        time.sleep(1)
        assert hub.events() == []
        teacher.fault = lambda _: None
        wait_for_visits(hub, "gate", scene.visits)
        assert hub.hub()["problems"] == []


def test_a_busy_webhook_gets_the_event_when_it_says(short, tmp_path):
    replies = [(429, b"", ("Retry-After", "3")), (408, b""), (200, b""), (400, b"")]
    posts = []

    def answer(request):
        posts.append((time.monotonic(), json.loads(request.body)["type"]))
        return replies.pop(0) if replies else (200, b"")

    with (
        serving(answer) as host,
        Eyelid(tmp_path, "watch", short, "--gate", "off", "--webhook", f"http://{host}/hook"),
    ):
        wait_until(lambda: len(posts) >= 5, "the webhook has had the event")
    # The one that got 400 is not sent again.
    assert [kind for _, kind in posts[:5]] == ["new", "new", "new", "end", "update"]
    assert posts[1][0] - posts[0][0] >= 3


def test_a_damaged_database_is_set_aside_and_its_clips_stay(short, watched, tmp_path):
    folder = shutil.copytree(watched, tmp_path / "data") / "live/hub"
    damaged = b"\xff" * 100 + (folder / "events.db").read_bytes()[100:]
    (folder / "events.db").write_bytes(damaged)
    (old_clip,) = (folder / "clips").iterdir()
    with Eyelid(tmp_path, "watch", short, "--gate", "off") as watch:
        wait_until(lambda: [event for event in watch.events() if event["clip"]], "there is a clip")
        (notice,) = watch.hub()["notices"]
        assert f"{folder / 'events.db'} is damaged" in notice
        assert notice in watch.log
        assert watch.hub()["problems"] == []
    assert (folder / "events.damaged-1.db").read_bytes() == damaged
    assert old_clip.exists()


@pytest.mark.parametrize("start", [0, 4096])
def test_a_damaged_data_folder_is_named_with_its_remedy(watched, tmp_path, start):
    file = shutil.copytree(watched, tmp_path / "data") / "eyelid.db"
    file.write_bytes(file.read_bytes()[:start].ljust(file.stat().st_size, b"\xff"))
    done = command("cameras", "list", "--data-dir", file.parent)
    assert done.returncode == 2
    assert f"{file} is damaged" in done.stderr
    assert "move it away" in done.stderr


def test_forgetting_a_camera_empties_its_spools_and_no_other(watched, tmp_path):
    data = shutil.copytree(watched, tmp_path / "data")
    spool = data / "spool"
    assert {path.suffix for path in (spool / "hub/porch").iterdir()} >= {"", ".reel"}
    (spool / "hub/porch/0-1-2.question").write_text("a frame")
    for copy in ("farm/porch", "hub/shed", "hub/barn"):
        shutil.copytree(spool / "hub/porch", spool / copy)
    (spool / "hub/barn/notes.txt").write_text("the user's")

    def forget(camera):
        assert command("cameras", "forget", camera, "--data-dir", data).returncode == 0
        return sorted(str(folder.relative_to(spool)) for folder in spool.glob("*/*"))

    assert forget("porch") == ["hub/barn", "hub/shed"]
    # As on a remote camera's machine, these two have a spool and nothing else.
    assert forget("shed") == ["hub/barn"]
    assert forget("--all") == ["hub/barn"]
    assert [path.name for path in (spool / "hub/barn").iterdir()] == ["notes.txt"]


def test_a_camera_that_is_running_is_not_half_forgotten(short, watched, tmp_path):
    data = shutil.copytree(watched, tmp_path / "data")
    with Eyelid(tmp_path, "watch", short):
        done = command("cameras", "forget", "porch", "--data-dir", data)
    assert (done.returncode, "stop that camera first" in done.stderr) == (2, True)
    assert "porch" in command("cameras", "list", "--data-dir", data).stdout


def test_a_camera_with_tls_is_reached_past_the_proxy(short, tmp_path):
    with ExitStack() as stack:
        run = stack.enter_context
        server = run(MediaMtx(tmp_path / "server", tls=True))
        run(Publisher(server, "porch", short))
        url = server.url("porch", port=server.tls_port).replace("rtsp:", "rtsps:")
        env = {"http_proxy": f"http://127.0.0.1:{free_port()}"}
        watch = run(Eyelid(tmp_path / "watch", "watch", url, "--camera", "porch", env=env))
        watch.wait_for("watching", "porch")
